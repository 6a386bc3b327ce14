# Figures 4 and 5: FAQ on corrupted copies of the real networks.

# The long jobs go first, and short ones fill the cores at the end.
matching = stage("match.py", "accuracy.csv", priority=1)
matching_table = stage(
    "tabulate_matching.py",
    "replicates.csv",
    "figure4.csv",
    "figure4_means.csv",
    "figure5.csv",
    local=True,
)

section = config["matching"]
runs = []
replicates = {}
for name in NETWORKS:
    limits = section["limits"].get(name, {})
    capped = section | {key: min(section[key], limit) for key, limit in limits.items()}
    replicates[name] = capped["replicates"]
    for p in sorted(section["p"]):
        runs += matching.add_replicates(
            f"{name}_p{p}",
            {"graph": GRAPHS[name]},
            replicates=capped["replicates"],
            needs=by_size(matching_needs, VERTICES[name], p),
            seed=config["seed"],
            network=name,
            p=p,
            max_iter=capped["max_iter"],
            tolerance=section["tolerance"],
            as_published=config["graphs"]["as_published"],
        )

MATCHINGS = matching_table.add(
    "accuracy", {"runs": runs, "summaries": SUMMARIES}, replicates=replicates
)
means, curves = beside(MATCHINGS, "figure4_means.csv"), beside(MATCHINGS, "figure5.csv")
FIGURE4 = [
    *deliverables.table("figure4", beside(MATCHINGS, "figure4.csv")),
    *deliverables.table("figure4_means", means),
    *deliverables.figure("figure4", plotting.add("figure4", {"table": means}, figure="figure4")),
]
FIGURE5 = [
    *deliverables.table("figure5", curves),
    *deliverables.figure("figure5", plotting.add("figure5", {"table": curves}, figure="figure5")),
]
