"""The table and the figure of one experiment on the theory."""

from matchability.paper.experiments.theory_runs import theory_table
from matchability.paper.jobs.figure_files import write_outputs
from matchability.paper.jobs.job import start
from matchability.paper.jobs.stored_results import read_results
from matchability.paper.plots.theory import FIGURES

job = start(snakemake)
trials = read_results(snakemake.input.runs)
table = theory_table(trials[trials["replicate"] <= job.replicates])
write_outputs(snakemake.output, {"table": table}, {"figure": FIGURES[job.experiment](table)})
