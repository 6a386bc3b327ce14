"""The front page of `snakemake --report`, as HTML."""

import base64
import platform
import re
from collections.abc import Iterable
from importlib.metadata import version
from pathlib import Path
from typing import Any

import jinja2
import pandas as pd
import yaml

from matchability.paper.jobs.stored_results import read_result

PACKAGES = (
    "matchability",
    "snakemake",
    "numpy",
    "scipy",
    "numba",
    "igraph",
    "pandas",
    "matplotlib",
)
# Longer tables are cut. The report holds each whole, as a download.
MOST_ROWS = 1000


def front_page(
    template: Path, captions: dict[str, str], files: list[Path], jobs: Iterable, config: dict
) -> str:
    """Show the delivered files in the order of their captions, and how they were computed."""
    shown = [file for suffix in (".png", ".csv") for file in files if file.suffix == suffix]
    sections = [
        {"title": _title(name), "caption": captions.get(name, ""), "files": results}
        for name in dict.fromkeys([*captions, *(file.stem for file in shown)])
        if (results := [_result(file) for file in shown if file.stem == name])
    ]
    versions = {"Python": platform.python_version()} | {name: version(name) for name in PACKAGES}
    page = jinja2.Template(template.read_text(encoding="utf-8"), autoescape=True)
    return page.render(
        sections=sections,
        costs=_html(costs_by_rule(jobs)),
        versions=_html(pd.DataFrame(versions.items(), columns=["package", "version"])),
        config=yaml.safe_dump(config, sort_keys=False, default_flow_style=None, allow_unicode=True),
    )


def costs_by_rule(jobs: Iterable) -> pd.DataFrame:
    """Sum up the benchmark files of Snakemake's jobs, slowest rule first."""
    rows = [
        (job.rule.name, *pd.read_csv(job.benchmark, sep="\t").loc[0, ["s", "max_rss"]])
        for job in jobs
        if job.benchmark and Path(job.benchmark).exists()
    ]
    costs = pd.DataFrame(rows, columns=["rule", "seconds", "megabytes"]).groupby("rule")
    columns = {
        "jobs": ("seconds", "size"),
        "total seconds": ("seconds", "sum"),
        "longest job, seconds": ("seconds", "max"),
        "peak memory, MB": ("megabytes", "max"),
    }
    return costs.agg(**columns).round(1).sort_values("total seconds", ascending=False).reset_index()


def _title(name: str) -> str:
    return re.sub(r"_|(?<=[a-z])(?=\d)", " ", name).capitalize()


def _result(file: Path) -> dict[str, Any]:
    result: dict[str, Any] = {"file": file.name}
    if file.suffix == ".png":
        # In short lines, because Docutils refuses long ones.
        return result | {"image": base64.encodebytes(file.read_bytes()).decode()}
    table = read_result(str(file))
    if "verdict" in table:
        table = table.sort_values("verdict", key=lambda cell: cell != "differs", kind="stable")
    shown = table.head(MOST_ROWS)
    return result | {"table": _html(shown), "rows": len(table), "shown": len(shown)}


def _html(table: pd.DataFrame) -> str:
    return table.to_html(index=False, border=0, na_rep="", float_format="{:.5g}".format)
