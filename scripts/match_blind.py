"""One network's accuracy against noise, for a matcher that is not told the truth."""

from matchability.assessment.noise import noise_levels
from matchability.assessment.tables import curve_table
from matchability.assessment.trials import default_restarts, run_trials
from matchability.core.seeding import derive_seed
from matchability.feasibility.symmetry import orbits
from matchability.io.graph_store import load_graph
from matchability.io.output import write_table
from matchability.paper.jobs.job import start

job = start(snakemake)
graph = load_graph(snakemake.input.graph)
orbit, noise = orbits(graph), noise_levels(graph, job.p)
seed = derive_seed(job.seed, "blind", job.network)
trials = run_trials(graph, orbit, noise, job.replicates, default_restarts(graph.n), seed, threads=1)
curve = curve_table(noise, trials, orbit)
curve.insert(0, "network", job.network)
write_table(curve, snakemake.output[0])
