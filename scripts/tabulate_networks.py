"""Table 1."""

from matchability.io.output import write_table
from matchability.workflow.job import start
from matchability.workflow.results import read_results

start(snakemake)
write_table(read_results(snakemake.input.summaries), snakemake.output[0])
