"""Fetch one file."""

import os
from pathlib import Path

from matchability.io.download import COPIES_VARIABLE, fetch
from matchability.paper.jobs.job import log_to

log_to(snakemake.log[0])
path = Path(snakemake.output[0])
if snakemake.params.own and not Path(os.environ.get(COPIES_VARIABLE, ""), path.name).exists():
    # A folder that was filled for the paper's networks need not hold the user's.
    os.environ.pop(COPIES_VARIABLE, None)
fetch(snakemake.params.url, snakemake.params.sha256, path)
