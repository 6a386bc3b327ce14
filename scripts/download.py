"""Fetch one file."""

from matchability.io.download import fetch
from matchability.workflow.job import log_to

log_to(snakemake.log[0])
fetch(snakemake.params.url, snakemake.params.sha256, snakemake.output[0])
