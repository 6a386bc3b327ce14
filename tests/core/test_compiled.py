"""Kernels of an install that cannot be written to."""

import importlib.util
import logging
import sys

import numba
import pytest

from matchability.core import compiled

SOURCE = """
from matchability.core.compiled import kernel

@kernel
def double(x):
    return 2 * x
"""


@pytest.fixture
def first_call(tmp_path, monkeypatch, caplog):
    """Return a function that loads and calls a kernel as a new process would."""
    (tmp_path / "doubling.py").write_text(SOURCE)
    # Nobody, not even root, can write below a file.
    (tmp_path / "__pycache__").touch()
    monkeypatch.setattr(numba.config, "CACHE_DIR", "")
    caplog.set_level(logging.INFO, compiled.__name__)

    def call(cache):
        monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / cache))
        caplog.clear()
        compiled._announce.cache_clear()
        spec = importlib.util.spec_from_file_location("doubling", tmp_path / "doubling.py")
        module = importlib.util.module_from_spec(spec)
        monkeypatch.setitem(sys.modules, "doubling", module)
        spec.loader.exec_module(module)
        assert module.double(21) == 42
        return module.double.stats.cache_hits.total(), caplog.text

    return call


def test_the_users_cache_spares_the_second_run(first_call):
    hits, log = first_call("home")
    assert hits == 0
    assert "Later runs skip this" in log
    assert first_call("home") == (1, "")


def test_kernels_run_with_no_cache_at_all(first_call):
    hits, log = first_call("__pycache__/home")
    assert hits == 0
    assert "NUMBA_CACHE_DIR" in log
