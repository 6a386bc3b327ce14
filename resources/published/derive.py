"""Summarise the authors' stored results into the tables of this folder.

Usage: python resources/published/derive.py FOLDER

FOLDER holds those results as CSV; README.md here gives the files and their columns.
"""

import sys
from pathlib import Path

import pandas as pd

from matchability.core.replicates import average
from matchability.models import setting_name

# The stored panel "d=50" is d = 20, and the code rewires with 0.7 where its legend has 0.75.
EDGES_PER_VERTEX = {"WS": 50, "d=5": 5, "d=50": 20}
REWIRING = {0.75: 0.7}


def setting(panel: str, model: str, parameter: float) -> str:
    if panel == "ER":
        return setting_name("gnp", probability=parameter)
    d = EDGES_PER_VERTEX[panel]
    if model == "ER":
        return setting_name("gnm", edges_per_vertex=d)
    if model == "WS":
        rewiring = REWIRING.get(parameter, parameter)
        return setting_name("watts_strogatz", neighbours=d, rewiring=rewiring)
    return setting_name("preferential_attachment", edges_per_vertex=d, power=parameter)


def summarise(folder: Path) -> dict[str, pd.DataFrame]:
    graphs = pd.read_csv(folder / "fig1_fig2_replicates.csv")
    graphs = graphs.assign(
        setting=list(
            map(setting, graphs["panel"], graphs["model"], graphs["parameter"], strict=True)
        ),
        n=500,
        normalised_mean=graphs["normalised_disagreement"],
    )
    simulations = average(graphs, ["setting", "n", "k"], ["normalised_mean", "p_bound"])

    figure3 = pd.read_csv(folder / "fig3.csv").rename(columns={"mean_disagreement": "mean"})

    figure4 = average(pd.read_csv(folder / "fig4_replicates.csv"), ["network", "p"], ["accuracy"])
    figure4["max_iter"] = [3 if network == "arxiv" else 20 for network in figure4["network"]]

    ranks = pd.read_csv(folder / "fig5_mean.csv")
    n = ranks.groupby("network")["rank"].transform("max")
    tops = [ranks[ranks["rank"] == n * top // 100].assign(c=top / 100) for top in (10, 25, 50)]
    figure5 = pd.concat(tops).sort_index()[["network", "p", "c", "accuracy"]]
    runs = figure4[["network", "replicates", "max_iter"]].drop_duplicates()

    return {
        "simulations": simulations,
        "figure3": figure3[["network", "k", "mean", "p_bound"]],
        "figure4": figure4,
        "figure5": figure5.merge(runs, on="network", validate="many_to_one"),
    }


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    for name, table in summarise(Path(sys.argv[1])).items():
        table.to_csv(Path(__file__).with_name(f"{name}.csv"), index=False, float_format="%.6g")
