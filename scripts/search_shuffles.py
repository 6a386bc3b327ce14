"""One network's worst shuffles, beside the mean and the sampled ones."""

from matchability.assessment.shuffle_comparison import compare_shuffles
from matchability.core.seeding import derive_seed
from matchability.io.graph_store import load_graph
from matchability.io.output import write_table
from matchability.paper.jobs.job import start

job = start(snakemake)
graph = load_graph(snakemake.input.graph).simple()
table, _ = compare_shuffles(graph, derive_seed(job.seed, "worst", job.network), job.samples)
table.insert(0, "network", job.network)
write_table(table, snakemake.output[0])
