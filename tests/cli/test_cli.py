import json
import os
import signal
import subprocess
import sys

import networkx as nx
import numpy as np
import pytest
from typer.testing import CliRunner

import matchability as mt
from matchability.cli.app import app
from matchability.io import write
from matchability.io.pairs import read_pairs


def run(command):
    return CliRunner().invoke(app, command.split())


@pytest.fixture(autouse=True)
def friends(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rows = "Source,Target,Weight\n=1+1,007,2\n007,=1+1,2\n007,Zoë,3\nZoë,Zoë,1\nalone,,\n"
    (tmp_path / "a.csv").write_text(rows, encoding="utf-8")


def test_info():
    summary = json.loads(run("info a.csv --json").stdout)
    expected = {
        "vertices": 4,
        "edges": 2,
        "header": True,
        "weight": "Weight",
        "merged": 1,
        "loops": 1,
    }
    assert summary.items() >= expected.items()
    summary = json.loads(run("info a.csv --json --directed --loops --unweighted").stdout)
    assert (summary["edges"], summary["directed_edges"], summary["weighted"]) == (2, 3, False)
    assert "dropped 1 loop" in run("info a.csv").stdout


@pytest.mark.parametrize("command", ["", "info", "corrupt"])
def test_help_has_an_example(command):
    assert "Example:" in run(f"{command} --help").stdout


def test_help_cuts_no_description_short():
    assert "..." not in run("--help").stdout.partition("Commands:")[2]


def test_an_installed_package_shows_the_workflows_settings():
    shown = run("reproduce --settings").stdout
    assert "| `own_networks` |" in shown
    assert "max_iter: 20" in shown


def test_help_imports_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "matchability", "--help"]
    result = subprocess.run(command, capture_output=True, text=True, check=True)
    imported = {line.split("|")[-1].strip() for line in result.stderr.splitlines()}
    assert "typer" in imported
    assert imported.isdisjoint({"numpy", "pandas", "igraph", "snakemake", "matplotlib"})


@pytest.mark.parametrize("output", ["b.csv", "b.edges.gz", "b.graphml", "b.mtx"])
@pytest.mark.parametrize("flags", ["", "--directed"])
def test_corrupt_without_noise_reads_back_whole(output, flags):
    assert run(f"corrupt a.csv -o {output} --truth t.tsv --seed 1 {flags}").exit_code == 0
    a, b = mt.read_graph("a.csv", directed=bool(flags)), mt.read_graph(output)
    pairs = read_pairs("t.tsv", a, b)
    assert pairs[:, 0].tolist() == [0, 1, 2, 3]
    assert b.directed == a.directed
    assert (b.subgraph(pairs[:, 1]).adjacency != a.adjacency).nnz == 0


def test_formulas_stay_text_in_csv_and_as_typed_in_tsv(tmp_path):
    for name, cell in ("t.csv", "\n'=1+1,"), ("t.tsv", "\n=1+1\t"):
        run(f"corrupt a.csv -o b.csv --truth {name}")
        assert cell in (tmp_path / name).read_text(encoding="utf-8")


def test_neither_labels_nor_order_give_the_truth_away(tmp_path):
    mt.write_graph(nx.path_graph(400), "path.tsv")
    seed = json.loads(run("corrupt path.tsv --p 0.001 -o first.tsv --json").stdout)["seed"]
    run(f"corrupt path.tsv --p 0.001 -o again.tsv --seed {seed}")
    assert (tmp_path / "first.tsv").read_bytes() == (tmp_path / "again.tsv").read_bytes()
    run("corrupt path.tsv -o b.tsv --truth t.tsv --seed 1")
    b = mt.read_graph("b.tsv")
    position = read_pairs("t.tsv", mt.read_graph("path.tsv"), b)[:, 1]
    for clue in position, np.array(b.labels, dtype=int)[position]:
        assert abs(np.corrcoef(np.arange(400), clue)[0, 1]) < 0.2


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("info missing.csv", "missing.csv: No such file"),
        ("info a.csv --weight km", "no column 'km'"),
        ("corrupt a.csv -o ./a.csv", "also an input"),
        ("corrupt a.csv -o b.csv --truth link.csv", "also an input"),
        ("corrupt a.csv -o b.csv --truth b.csv", "also another output"),
        ("corrupt a.csv -o b.csv --truth .", "is a folder"),
        ("corrupt a.csv -o b.xlsx", "end its name in"),
        ("corrupt a.csv -o b.csv --p 2", "probability"),
        ("corrupt a.csv -o b.csv --format gml", "not valid GML"),
    ],
)
def test_errors_are_one_line_and_leave_nothing(command, cause):
    os.link("a.csv", "link.csv")
    result = run(command)
    assert (result.exit_code, result.stdout) == (1, "")
    assert result.stderr.splitlines()[-1].startswith("Error: ")
    assert cause in result.stderr.splitlines()[-1]
    assert sorted(os.listdir()) == ["a.csv", "link.csv"]


def test_wrong_usage_exits_with_2():
    assert (
        run("corrupt a.csv").exit_code == run("info a.csv --weight 3 --unweighted").exit_code == 2
    )


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_while_writing_leaves_nothing(monkeypatch, number):
    monkeypatch.setattr(write, "_edges", lambda *_: signal.raise_signal(number))
    # A test run in the background starts with Ctrl-C ignored.
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    result = run("corrupt a.csv -o b.csv --truth t.tsv")
    signal.signal(signal.SIGINT, previous)
    assert (result.exit_code, os.listdir()) == (128 + number, ["a.csv"])


def test_labels_cannot_steer_the_terminal(tmp_path):
    (tmp_path / "a.csv").write_text("\x1b[2J,[bold]\n")
    assert "\\x1b[2J, [bold]" in run("info a.csv").stdout
