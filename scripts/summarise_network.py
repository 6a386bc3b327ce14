"""One network's row of Table 1, and the accuracy that its symmetries allow."""

import pandas as pd

from matchability.feasibility.summary import network_summary
from matchability.feasibility.symmetry import orbit_ceiling
from matchability.io.graph_store import load_graph
from matchability.io.output import write_table
from matchability.paper.jobs.job import start

job = start(snakemake)
graph = load_graph(snakemake.input.graph)
row = {"network": job.network, **network_summary(graph), "ceiling": orbit_ceiling(graph)}
write_table(pd.DataFrame([row]), snakemake.output[0])
