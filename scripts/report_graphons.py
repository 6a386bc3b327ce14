"""The table and the figure of one experiment on graphons."""

from matchability.graphons.tables import intervals
from matchability.paper.jobs.figure_files import write_outputs
from matchability.paper.jobs.job import start
from matchability.paper.jobs.stored_results import read_results
from matchability.paper.plots.graphons import (
    consistency,
    convergence,
    heat_maps,
    privacy,
    reidentification,
)

FIGURES = {draw.__name__: draw for draw in (convergence, consistency, privacy, reidentification)}

job = start(snakemake)
table = read_results(snakemake.input.runs)
if job.experiment == "networks":
    figure = heat_maps(table)
else:
    table = intervals(table[table["replicate"] <= job.replicates])
    figure = FIGURES[job.experiment](table)
write_outputs(snakemake.output, {"table": table}, {"figure": figure})
