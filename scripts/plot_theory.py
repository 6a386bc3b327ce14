"""The table and the figure of one experiment on the theory."""

from matchability.io.figures import write_figure
from matchability.io.output import write_table
from matchability.plots.theory import FIGURES
from matchability.theory.experiments import theory_table
from matchability.workflow.job import start
from matchability.workflow.results import read_results

job = start(snakemake)
trials = read_results(snakemake.input.runs)
table = theory_table(trials[trials["replicate"] <= job.replicates])
figure = FIGURES[job.experiment](table)

table_path, *figure_paths = snakemake.output
write_table(table, table_path)
for path in figure_paths:
    write_figure(figure, path)
