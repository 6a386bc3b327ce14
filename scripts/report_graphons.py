"""The table and the figure of one experiment on graphons."""

from matchability.graphons.tables import intervals
from matchability.plots.graphons import (
    consistency,
    convergence,
    heat_maps,
    privacy,
    reidentification,
)
from matchability.workflow.job import start
from matchability.workflow.outputs import write_outputs
from matchability.workflow.results import read_results

FIGURES = {draw.__name__: draw for draw in (convergence, consistency, privacy, reidentification)}

job = start(snakemake)
table = read_results(snakemake.input.runs)
if job.experiment == "networks":
    figure = heat_maps(table)
else:
    table = intervals(table[table["replicate"] <= job.replicates])
    figure = FIGURES[job.experiment](table)
write_outputs(snakemake.output, {"table": table}, {"figure": figure})
