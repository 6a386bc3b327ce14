"""The tables and figures of the target `beyond`."""

import pandas as pd

from matchability.io.figures import write_figure
from matchability.io.output import write_table
from matchability.plots.beyond import three_ways, worst_case
from matchability.workflow.job import start
from matchability.workflow.results import read_result, read_results

COLUMNS = ["network", "p", "accuracy", "accuracy_se", "replicates", "ceiling"]

start(snakemake)
blind = read_results(snakemake.input.blind)[COLUMNS]
from_truth = read_result(snakemake.input.from_truth)[COLUMNS]
accuracy = pd.concat([from_truth.assign(start="truth"), blind.assign(start="blind")])
shuffles = read_results(snakemake.input.shuffles)

blind_path, accuracy_path, shuffles_path, *figure_paths = snakemake.output
write_table(blind.round({"accuracy": 4, "accuracy_se": 4, "ceiling": 4}), blind_path)
write_table(accuracy, accuracy_path)
write_table(shuffles, shuffles_path)
for path, figure in zip(
    figure_paths, 2 * [three_ways(accuracy), worst_case(shuffles)], strict=True
):
    write_figure(figure, path)
