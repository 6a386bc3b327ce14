"""The tables behind Figures 4 and 5."""

from matchability.core.replicates import average
from matchability.io.output import write_table
from matchability.paper.jobs.job import start
from matchability.paper.jobs.stored_results import read_result, read_results

job = start(snakemake)
runs = read_results(snakemake.input.runs)
runs = runs[runs["replicate"] <= runs["network"].map(job.replicates)]
all_vertices = runs[runs["c"] == 1]
means = average(all_vertices, ["network", "p"], ["accuracy", "iterations"])
ceilings = read_result(snakemake.input.summaries)[["network", "ceiling"]]

replicates_path, figure4_path, means_path, figure5_path = snakemake.output
write_table(runs, replicates_path)
write_table(all_vertices[["network", "p", "replicate", "accuracy"]], figure4_path)
write_table(means.merge(ceilings), means_path)
write_table(average(runs, ["network", "p", "c"], ["accuracy"]), figure5_path)
