"""The table and the figure of one experiment on the theory."""

from matchability.plots.theory import FIGURES
from matchability.theory.experiments import theory_table
from matchability.workflow.job import start
from matchability.workflow.outputs import write_outputs
from matchability.workflow.results import read_results

job = start(snakemake)
trials = read_results(snakemake.input.runs)
table = theory_table(trials[trials["replicate"] <= job.replicates])
write_outputs(snakemake.output, {"table": table}, {"figure": FIGURES[job.experiment](table)})
