"""The tables and figures of the target `beyond`."""

import pandas as pd

from matchability.paper.jobs.figure_files import write_outputs
from matchability.paper.jobs.job import start
from matchability.paper.jobs.stored_results import read_result, read_results
from matchability.paper.plots.beyond import three_ways, worst_case

COLUMNS = ["network", "p", "accuracy", "accuracy_se", "replicates", "ceiling"]

start(snakemake)
blind = read_results(snakemake.input.blind)[COLUMNS]
from_truth = read_result(snakemake.input.from_truth)[COLUMNS]
accuracy = pd.concat([from_truth.assign(start="truth"), blind.assign(start="blind")])
shuffles = read_results(snakemake.input.shuffles)

curves = blind.round({"accuracy": 4, "accuracy_se": 4, "ceiling": 4})
write_outputs(
    snakemake.output,
    {"blind_curves": curves, "three_ways": accuracy, "worst_case": shuffles},
    {"three_ways": three_ways(accuracy), "worst_case": worst_case(shuffles)},
)
