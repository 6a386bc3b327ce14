"""The workflow, run as a user would."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

from matchability.experiments import matching_replicate
from matchability.io.networks import read_paper_network
from matchability.seeding import derive_seed

# One worker makes the shared run.
pytestmark = pytest.mark.xdist_group("workflow")

ROOT = Path(__file__).parents[1]
SMALL = """
simulations:
  figure1: [{model: gnp, probability: 0.3}]
  figure2: [{model: gnp, probability: 0.3}]
matching: {p: [3e-1], replicates: 3}
"""


def snakemake(folder, *arguments, configs=("quick.yaml", "small.yaml"), succeeds=True):
    """Run the workflow and return its messages. It can download nothing."""
    (folder / "small.yaml").write_text(SMALL)
    files = [folder / name if name == "small.yaml" else ROOT / "config" / name for name in configs]
    command = [sys.executable, "-m", "snakemake", "--snakefile", ROOT / "Snakefile", *arguments]
    done = subprocess.run(
        [*command, "--cores=2", "--configfiles", *files],
        cwd=folder,
        env={**os.environ, "MATCHABILITY_DATA": "copies"},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )
    assert (done.returncode == 0) == succeeds, done.stdout
    return done.stdout


def jobs(messages):
    """Return the number of jobs of each rule that computes something."""
    counts = dict(re.findall(r"^(\w+) +(\d+)$", messages, re.MULTILINE))
    return {
        rule: int(count)
        for rule, count in counts.items()
        if not re.fullmatch(r"all|total|deliver|figure\d", rule)
    }


def delivered(folder):
    files = [*folder.glob("results/tables/*"), *folder.glob("results/figures/*")]
    return {file.name: file.read_bytes() for file in files}


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    folder = tmp_path_factory.mktemp("run") / "mes résultats"
    folder.mkdir()
    snakemake(folder)
    return folder


@pytest.fixture
def folder(finished, tmp_path):
    """A copy of the finished run, without Snakemake's memory of it."""
    shutil.copytree(finished / "results", tmp_path / "results")
    return tmp_path


def test_every_table_and_figure_is_made(finished):
    files = delivered(finished)
    for number in range(1, 6):
        assert files[f"figure{number}.pdf"].startswith(b"%PDF")
        assert files[f"figure{number}.png"].startswith(b"\x89PNG")
        assert files[f"figure{number}.csv"].count(b"\n") > 1
    assert b"\nkarate,34,78," in files["table1.csv"]
    assert b"\nTable 1,6,0,0,0\n" in files["comparison_summary.csv"]


def test_a_replicate_depends_only_on_the_seed_and_its_identity(finished):
    karate = read_paper_network("karate")
    expected = [
        ["karate", 0.3, number, matching_replicate(karate, 0.3, seed).accuracy]
        for number in (1, 2, 3)
        for seed in [derive_seed(1, "match", "karate", 0.3, number)]
    ]
    table = pd.read_csv(finished / "results/tables/figure4.csv")
    assert list(table) == ["network", "p", "replicate", "accuracy"]
    assert table.to_numpy().tolist() == [pytest.approx(row) for row in expected]


def test_nothing_runs_twice(folder):
    assert "Nothing to be done" in snakemake(folder)


def test_more_replicates_and_back(folder):
    table, before = "results/tables/figure4.csv", delivered(folder)
    messages = snakemake(folder, table, "--config", "matching={replicates: 5}")
    assert jobs(messages) == {"match": 1, "tabulate_matching": 1}
    assert "_4-5/accuracy.csv" in messages
    after = delivered(folder)
    assert after["figure4.csv"].startswith(before["figure4.csv"])
    assert after["figure4.csv"].count(b"\n") == 6
    assert "figure4.pdf" not in after, "it shows 3 replicates"

    shutil.rmtree(folder / ".snakemake")
    assert jobs(snakemake(folder)) == {}
    assert delivered(folder) == before


def test_fewer_replicates_only_change_the_table(folder):
    table, before = "results/tables/figure4.csv", delivered(folder)["figure4.csv"]
    messages = snakemake(folder, table, "--config", "matching={replicates: 2}")
    assert jobs(messages) == {"tabulate_matching": 1}
    assert (folder / table).read_bytes().splitlines() == before.splitlines()[:3]


def test_a_setting_reaches_only_its_own_stages(folder):
    messages = snakemake(folder, "--dry-run", "--config", "matching={max_iter: 5}")
    assert jobs(messages) == {"match": 1, "tabulate_matching": 1, "plot": 2, "compare": 1}


def test_a_bad_config_stops_with_one_line(tmp_path):
    messages = snakemake(tmp_path, "--config", "networks=[karat]", succeeds=False)
    assert "Error: config key networks: 'karat' is unknown; did you mean karate?" in messages
    assert "Traceback" not in messages
    assert not (tmp_path / "results").exists()


def test_a_wrong_copy_stops_the_run_with_the_remedy(tmp_path):
    (tmp_path / "copies").mkdir()
    (tmp_path / "copies/yeast.rda").write_text("<html>")
    messages = snakemake(tmp_path, "table1", "--config", "networks=[yeast]", succeeds=False)
    assert re.search(r"Error: .*is expected\. Get https://.*/copies/yeast\.rda", messages)
    assert not list(tmp_path.glob("results/downloads/*/*"))


@pytest.mark.parametrize(("config", "arxiv"), [("config.yaml", 30), ("as-published.yaml", 10)])
def test_the_full_configs_plan_every_replicate(tmp_path, config, arxiv):
    messages = snakemake(tmp_path, "--dry-run", configs=[config])
    planned = re.findall(r"output: results/store/match/([a-z]+)_p\S+_(\d+)-(\d+)/", messages)
    frame = pd.DataFrame(planned).astype({1: int, 2: int})
    replicates = (frame[2] - frame[1] + 1).groupby(frame[0]).sum().to_dict()
    smaller = dict.fromkeys(["karate", "celegans", "polblogs", "yeast"], 6 * 30)
    assert replicates == {**smaller, "arxiv": 6 * arxiv}
