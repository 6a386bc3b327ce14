"""One of the paper's figures."""

from matchability.plots.accuracy import figure4, figure5
from matchability.plots.feasibility import figure1, figure2, figure3
from matchability.workflow.job import start
from matchability.workflow.outputs import write_outputs
from matchability.workflow.results import read_result

FIGURES = {draw.__name__: draw for draw in (figure1, figure2, figure3, figure4, figure5)}

job = start(snakemake)
figure = FIGURES[job.figure](read_result(snakemake.input.table))
write_outputs(snakemake.output, {}, {"figure": figure})
