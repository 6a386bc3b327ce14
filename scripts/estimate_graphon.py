"""A network's block model."""

from matchability.graphons.estimation import estimate
from matchability.graphons.tables import block_table
from matchability.io.graph_store import load_graph
from matchability.io.output import write_table
from matchability.seeding import derive_seed
from matchability.workflow.job import start

job = start(snakemake)
seed = derive_seed(job.seed, "graphons", "estimate", job.network)
table = block_table(estimate(load_graph(snakemake.input.graph), seed=seed).graphon)
table.insert(0, "network", job.network)
write_table(table, snakemake.output[0])
