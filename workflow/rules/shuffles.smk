# Figure 3: shuffles of the real networks, and the noise that they tolerate.

shuffling = stage("shuffle_network.py", "shuffles.csv")
shuffle_table = stage(
    "tabulate_shuffles.py", "replicates.csv", "figure3.csv", "tolerated_noise.csv", local=True
)

section = config["shuffles"]
runs = [
    path
    for name in NETWORKS
    for path in shuffling.add_replicates(
        name,
        {"graph": GRAPHS[name]},
        replicates=section["replicates"],
        needs=by_size(shuffling_needs, VERTICES[name], section["samples"]),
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
