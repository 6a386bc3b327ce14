"""The tables behind Figure 3."""

from matchability.feasibility.bounds import tolerated_noise_table
from matchability.io.output import write_table
from matchability.paper.jobs.job import start
from matchability.paper.jobs.stored_results import read_results

job = start(snakemake)
runs = read_results(snakemake.input.runs)
# The paper shows one run. The others only tell the comparison how much a sampled minimum varies.
first = runs[runs["replicate"] == 1].drop(columns="replicate")

replicates_path, figure3_path, noise_path = snakemake.output
write_table(runs[runs["replicate"] <= job.replicates], replicates_path)
write_table(first, figure3_path)
write_table(tolerated_noise_table(first, job.k0), noise_path)
