"""What a fresh process loads and starts."""

import subprocess
import sys

import pytest

ON_ONE_CORE = """
import os, threading
os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
import matchability as mt

most, start = 0, threading.Thread.start
def counted(thread):
    global most
    start(thread)
    most = max(most, threading.active_count() - 1)
threading.Thread.start = counted
a = mt.models.gnp(60, 0.2, seed=1)
{call}
print(most)
"""


def printed(code):
    return subprocess.check_output([sys.executable, "-c", code], text=True).strip()


def test_the_package_and_its_help_load_no_numerical_library():
    code = "import sys, matchability.cli.app; print({'numpy', 'pandas'} & set(sys.modules))"
    assert printed(code) == "set()"


@pytest.mark.parametrize(
    "call",
    ["mt.match(a, mt.corrupt(a, 0.02, seed=1)[0], restarts=4)", "mt.assess(a, 0.01, replicates=4)"],
)
def test_one_core_gets_one_worker(call):
    assert int(printed(ON_ONE_CORE.format(call=call))) <= 1
