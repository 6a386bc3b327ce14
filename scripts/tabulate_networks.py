"""Table 1."""

from matchability.io.output import write_table
from matchability.paper.jobs.job import start
from matchability.paper.jobs.stored_results import read_results

start(snakemake)
write_table(read_results(snakemake.input.summaries), snakemake.output[0])
