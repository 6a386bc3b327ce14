"""One of the paper's figures."""

from matchability.paper.jobs.figure_files import write_outputs
from matchability.paper.jobs.job import start
from matchability.paper.jobs.stored_results import read_result
from matchability.paper.plots.accuracy import figure4, figure5
from matchability.paper.plots.feasibility import figure1, figure2, figure3

FIGURES = {draw.__name__: draw for draw in (figure1, figure2, figure3, figure4, figure5)}

job = start(snakemake)
figure = FIGURES[job.figure](read_result(snakemake.input.table))
write_outputs(snakemake.output, {}, {"figure": figure})
