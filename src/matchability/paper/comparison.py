"""Our results beside those of Arroyo et al., cell by cell.

Each function takes `ours`, and `published`: the table in resources/published/ that it names, as
`pandas.read_csv` gives it. `as_published` says whether ours come from the authors' versions of the
graphs. Each returns a row for each of our cells, with the columns:

- `target` (such as "Figure 4"), `subject` (a network or a model), `cell` (such as "p = 0.01");
- `ours`, `published`, and `tolerance`, the largest difference that counts as agreement;
- `verdict`: "agrees", "differs", "other settings" (the authors ran something else, or nothing like
  it), or "too few runs" (to know the tolerance).

A standard error is that of the difference between the two means.
"""

import numpy as np
import pandas as pd

from matchability.core.replicates import average

COLUMNS = ["target", "subject", "cell", "ours", "published", "tolerance", "verdict"]
NOT_SIMPLE = ["celegans", "arxiv"]  # as the authors stored them
SIMULATION_SAMPLES, FIGURE3_SAMPLES = 1000, 500
# A correct value falls outside the range of r runs with probability 2 / (r + 1).
RUNS_FOR_A_RANGE = 20
# A standard error from fewer replicates is itself too uncertain to judge by.
RUNS_FOR_AN_ERROR = 5


def compare_table1(ours: pd.DataFrame, published: pd.DataFrame, as_published: bool) -> pd.DataFrame:
    """Compare with table1.csv. A cell agrees if ours, rounded or truncated, is what was printed.

    `ours` has `network` and the keys of `network_summary`.
    """
    cells = ours.melt("network", published["statistic"].unique(), "statistic", "ours")
    cells = published.merge(cells, on=["network", "statistic"])
    unit = 10.0 ** -cells["decimals"]
    excess = ((cells["ours"] - cells["value"]) / unit).round(9)
    cells = cells.assign(
        subject=cells["network"],
        cell=cells["statistic"],
        published=cells["value"],
        tolerance=unit.where(excess >= 0, unit / 2),
    )
    by_degrees = ~cells["statistic"].isin(["n", "clustering"])
    other = _other_graph(cells, as_published) & by_degrees
    return _judge("Table 1", cells, other, agrees=(excess >= -0.5) & (excess < 1))


def compare_simulations(ours: pd.DataFrame, published: pd.DataFrame, figure: int) -> pd.DataFrame:
    """Compare Figure 1 or 2 with simulations.csv: means within 4 standard errors.

    `ours` has a row for each graph and k: `setting` (from `models.setting_name`) and the columns
    of `shuffle_statistics`.
    """
    keys, statistics = ["setting", "n", "k"], ["normalised_mean", "p_bound"]
    means = average(ours, [*keys, "samples"], statistics)
    both = means.merge(published, how="left", on=keys, suffixes=("", "_published"))
    parts = []
    for name in statistics:
        error = np.hypot(both[f"{name}_se"], both[f"{name}_se_published"])
        cells = both.assign(
            subject=both["setting"],
            cell=[f"{name}, k = {k}" for k in both["k"]],
            ours=both[name],
            published=both[f"{name}_published"],
            tolerance=4 * error.where(both["replicates"] >= RUNS_FOR_AN_ERROR),
        )
        other = (both["samples"] != SIMULATION_SAMPLES) & (name == "p_bound")
        parts.append(_judge(f"Figure {figure}", cells, other))
    return pd.concat(parts, ignore_index=True)


def compare_figure3(
    ours: pd.DataFrame, published: pd.DataFrame, as_published: bool
) -> pd.DataFrame:
    """Compare with figure3.csv: means within 4 standard errors, bounds within our runs' range.

    `ours` has `network` and the columns of `shuffle_statistics`. To judge the bounds, stack at
    least `RUNS_FOR_A_RANGE` runs with different seeds; `ours` is then their median.
    """
    runs = ours.groupby(["network", "k", "samples"], sort=False).agg(
        mean=("mean", "mean"),
        sd=("sd", "mean"),
        bound=("p_bound", "median"),
        low=("p_bound", "min"),
        high=("p_bound", "max"),
        runs=("p_bound", "size"),
    )
    both = runs.reset_index().merge(
        published, "left", ["network", "k"], suffixes=("", "_published")
    )
    both["subject"] = both["network"]
    # Loops on all vertices change no disagreement, so arXiv is the same either way.
    other = (both["network"] == "celegans") & (not as_published)
    # The authors stored no standard deviations; ours stands in.
    error = both["sd"] * np.sqrt(1 / FIGURE3_SAMPLES + 1 / (both["samples"] * both["runs"]))
    means = both.assign(
        cell=[f"mean, k = {k}" for k in both["k"]],
        ours=both["mean"],
        published=both["mean_published"],
        tolerance=4 * error,
    )
    edge = both["high"].where(both["p_bound"] > both["bound"], both["low"])
    bounds = both.assign(
        cell=[f"p_bound, k = {k}" for k in both["k"]],
        ours=both["bound"],
        published=both["p_bound"],
        tolerance=(edge - both["bound"]).abs().where(both["runs"] >= RUNS_FOR_A_RANGE),
    )
    other_samples = both["samples"] != FIGURE3_SAMPLES
    parts = [_judge("Figure 3", means, other), _judge("Figure 3", bounds, other | other_samples)]
    return pd.concat(parts, ignore_index=True)


def compare_figure4(
    ours: pd.DataFrame, published: pd.DataFrame, as_published: bool
) -> pd.DataFrame:
    """Compare with figure4.csv: within 0.05 or 3 standard errors, whichever is more.

    For yeast and arXiv at p ≤ 0.01, where ties decide, 0.12 replaces 0.05. `ours` has a row for
    each replicate, with `network`, `p`, `max_iter` and `accuracy`.
    """
    cells = _accuracy_cells(ours, published, ["p"])
    return _judge("Figure 4", cells, _other_matching(cells, as_published))


def compare_figure5(
    ours: pd.DataFrame, published: pd.DataFrame, as_published: bool
) -> pd.DataFrame:
    """Compare with figure5.csv at c = 0.1, 0.25 and 0.5, as `compare_figure4` does.

    `ours` also has `c`. The authors rank karate by weights that the public file lacks.
    """
    cells = _accuracy_cells(ours[ours["c"].isin(published["c"])], published, ["p", "c"])
    other = _other_matching(cells, as_published) | (cells["network"] == "karate")
    return _judge("Figure 5", cells, other)


def count_verdicts(cells: pd.DataFrame) -> pd.DataFrame:
    """Return a row for each `target`, with the number of its cells under each verdict."""
    counts = cells.groupby("target", sort=False)["verdict"].value_counts().unstack(fill_value=0)
    verdicts = ["agrees", "differs", "other settings", "too few runs"]
    return counts.reindex(columns=verdicts, fill_value=0).rename_axis(columns=None).reset_index()


def _accuracy_cells(ours: pd.DataFrame, published: pd.DataFrame, keys: list[str]) -> pd.DataFrame:
    means = average(ours, ["network", "max_iter", *keys], ["accuracy"])
    # 0.0316 and 10^-1.5 are the same setting.
    with np.errstate(divide="ignore"):
        means, published = (t.assign(log_p=np.log10(t["p"]).round(2)) for t in (means, published))
    on = ["network", "log_p", *keys[1:]]
    cells = means.merge(published, "left", on, suffixes=("", "_published"))
    # Figure 5 was stored without standard errors; ours stands in, at their number of replicates.
    stand_in = cells["accuracy_se"] * np.sqrt(cells["replicates"] / cells["replicates_published"])
    error = np.hypot(cells["accuracy_se"], cells.get("accuracy_se_published", stand_in))
    tied = cells["network"].isin(["yeast", "arxiv"]) & (cells["log_p"] <= -2)
    tolerance = np.maximum(np.where(tied, 0.12, 0.05), 3 * error)
    return cells.assign(
        subject=cells["network"],
        cell=[", ".join(f"{key} = {row[key]:.3g}" for key in keys) for _, row in cells.iterrows()],
        ours=cells["accuracy"],
        published=cells["accuracy_published"],
        tolerance=tolerance.where(cells["replicates"] >= RUNS_FOR_AN_ERROR),
    )


def _other_graph(cells: pd.DataFrame, as_published: bool) -> pd.Series:
    return cells["network"].isin(NOT_SIMPLE) & (not as_published)


def _other_matching(cells: pd.DataFrame, as_published: bool) -> pd.Series:
    return _other_graph(cells, as_published) | (cells["max_iter"] != cells["max_iter_published"])


def _judge(
    target: str, cells: pd.DataFrame, other_settings: pd.Series, agrees: pd.Series | None = None
) -> pd.DataFrame:
    if agrees is None:
        # The published tables keep 6 significant digits, and the authors' formula for the bound
        # rounds anything below 10⁻¹⁶ to 0.
        slack = 1e-5 * cells["published"].abs() + 1e-16
        agrees = (cells["ours"] - cells["published"]).abs() <= cells["tolerance"] + slack
    verdict = np.select(
        [other_settings | cells["published"].isna(), cells["tolerance"].isna(), agrees],
        ["other settings", "too few runs", "agrees"],
        "differs",
    )
    return cells.assign(target=target, verdict=verdict)[COLUMNS]
