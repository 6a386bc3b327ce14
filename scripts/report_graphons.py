"""The table and the figure of one experiment on graphons."""

from matchability.graphons.tables import intervals
from matchability.io.figures import write_figure
from matchability.io.output import write_table
from matchability.plots.graphons import (
    consistency,
    convergence,
    heat_maps,
    privacy,
    reidentification,
)
from matchability.workflow.job import start
from matchability.workflow.results import read_results

FIGURES = {draw.__name__: draw for draw in (convergence, consistency, privacy, reidentification)}

job = start(snakemake)
table = read_results(snakemake.input.runs)
if job.experiment == "networks":
    figure = heat_maps(table)
else:
    table = intervals(table[table["replicate"] <= job.replicates])
    figure = FIGURES[job.experiment](table)
table_path, *figure_paths = snakemake.output
write_table(table, table_path)
for path in figure_paths:
    write_figure(figure, path)
