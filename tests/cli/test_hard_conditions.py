"""Commands on a full disk, in a closed terminal, and without Numba's compiler."""

import os
import resource
import subprocess
import sys

import networkx as nx
import pytest

import matchability as mt

HANGING_UP = """
import os, signal
from matchability.assessment import assessor
from matchability.cli.app import main

compare = assessor.compare_shuffles
assessor.compare_shuffles = lambda *given: (os.kill(os.getpid(), signal.SIGHUP), compare(*given))[1]
signal.signal(signal.SIGHUP, signal.{handler})
main()
"""


@pytest.fixture(autouse=True)
def karate(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    mt.write_graph(nx.Graph(nx.karate_club_graph().edges), "a.csv")


def run(command, start=("-m", "matchability"), most_bytes=resource.RLIM_INFINITY, **variables):
    return subprocess.run(
        [sys.executable, *start, *command.split()],
        env=os.environ | variables,
        # As a full disk does, this fails the write itself and names no file.
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (most_bytes, most_bytes)),
        capture_output=True,
        text=True,
    )


@pytest.mark.parametrize(
    ("command", "file"),
    [
        ("corrupt a.csv -o b.npz --truth t.tsv", "b.npz"),
        ("corrupt a.csv -o b.csv --lost 1 --truth t.tsv", "t.tsv"),
        ("assess a.csv -o out --replicates 0", "out/report.html"),
    ],
)
def test_a_full_disk_names_the_users_file(command, file):
    result = run(command, most_bytes=160)
    assert result.stderr.splitlines()[-1] == f"Error: {file}: File too large"
    assert (result.returncode, os.listdir()) == (1, ["a.csv"])


def test_a_full_kernel_cache_costs_only_time(tmp_path):
    result = run("corrupt a.csv -o b.csv", most_bytes=5000, NUMBA_CACHE_DIR=str(tmp_path / "full"))
    assert result.returncode == 0, result.stderr
    assert mt.read_graph("b.csv").m == 78
    assert not list(tmp_path.rglob("*.nbi"))


@pytest.mark.parametrize(
    "command",
    [
        "corrupt a.csv --p 0.1 -o b.csv",
        "match a.csv a.csv",
        "assess a.csv -o out --p 0.02 --replicates 1 --restarts 1",
        "graphon estimate a.csv -o model.json --blocks 2",
    ],
)
def test_commands_run_without_the_compiler(command):
    result = run(command, NUMBA_DISABLE_JIT="1")
    assert result.returncode == 0, result.stderr
    assert "Warning" not in result.stderr


@pytest.mark.parametrize(
    ("handler", "status", "left"), [("SIG_DFL", 129, ["a.csv"]), ("SIG_IGN", 0, ["a.csv", "out"])]
)
def test_a_hang_up_leaves_no_draft_unless_it_is_ignored(handler, status, left):
    result = run("assess a.csv -o out --replicates 0", ["-c", HANGING_UP.format(handler=handler)])
    assert (result.returncode, sorted(os.listdir())) == (status, left)
