# Figure 3: shuffles of the real networks, and the noise that they tolerate.

shuffling = Stage(SCRIPTS / "shuffle_network.py", "shuffles.csv")
shuffle_table = Stage(
    SCRIPTS / "tabulate_shuffles.py", "replicates.csv", "figure3.csv", "tolerated_noise.csv"
)

section = config["shuffles"]
runs = [
    path
    for name in NETWORKS
    for path in shuffling.add_replicates(
        name,
        {"graph": GRAPHS[name]},
        replicates=section["replicates"],
        needs=Needs(seconds=2e-7 * section["samples"] * VERTICES[name]),
        seed=config["seed"],
        network=name,
        samples=section["samples"],
    )
]
SHUFFLES = shuffle_table.add(
    "figure3", {"runs": runs}, replicates=section["replicates"], k0=section["k0"]
)
points = beside(SHUFFLES, "figure3.csv")
FIGURE3 = [
    *deliverables.table("figure3", points),
    *deliverables.table("tolerated_noise", beside(SHUFFLES, "tolerated_noise.csv")),
    *deliverables.figure("figure3", plotting.add("figure3", {"table": points}, figure="figure3")),
]


rule shuffle_network:
    """Sample a network's shuffles."""
    input:
        unpack(shuffling.inputs),
    output:
        shuffling.output,
    log:
        shuffling.log,
    benchmark:
        shuffling.benchmark
    conda:
        ENVIRONMENT
    resources:
        **shuffling.resources,
    params:
        job=shuffling.params,
    script:
        shuffling.script


rule tabulate_shuffles:
    """Collect the shuffles, and find the noise that each network tolerates."""
    input:
        unpack(shuffle_table.inputs),
    output:
        shuffle_table.output,
    log:
        shuffle_table.log,
    benchmark:
        shuffle_table.benchmark
    conda:
        ENVIRONMENT
    resources:
        **shuffle_table.resources,
    params:
        job=shuffle_table.params,
    script:
        shuffle_table.script
