"""A batch of replicates of one experiment on graphons."""

import pandas as pd

from matchability.graphons.experiments import EXPERIMENTS
from matchability.io.output import write_table
from matchability.seeding import derive_seed, generator
from matchability.workflow.job import start

job = start(snakemake)
rows = []
for replicate in job.replicates:
    rng = generator(derive_seed(job.seed, "graphons", job.experiment, replicate))
    rows += [
        {"replicate": replicate, **row} for row in EXPERIMENTS[job.experiment](rng, **job.sizes)
    ]
write_table(pd.DataFrame(rows), snakemake.output[0])
