# Figures 4 and 5: FAQ on corrupted copies of the real networks.

matching = Stage(SCRIPTS / "match.py", "accuracy.csv")
matching_table = Stage(
    SCRIPTS / "tabulate_matching.py",
    "replicates.csv",
    "figure4.csv",
    "figure4_means.csv",
    "figure5.csv",
)

section = config["matching"]
runs = []
replicates = {}
for name in NETWORKS:
    limits = section["limits"].get(name, {})
    capped = section | {key: min(section[key], limit) for key, limit in limits.items()}
    replicates[name] = capped["replicates"]
    cells = VERTICES[name] ** 2
    for p in sorted(section["p"]):
        runs += matching.add_replicates(
            f"{name}_p{p}",
            {"graph": GRAPHS[name]},
            replicates=capped["replicates"],
            # The dense gradient, and the edges that the noise adds.
            needs=Needs(megabytes=(8 + 4 * p) * cells / 1e6, seconds=4e-8 * cells),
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


rule match:
    """Corrupt a network and match it back, for a batch of replicates."""
    input:
        unpack(matching.inputs),
    output:
        matching.output,
    log:
        matching.log,
    benchmark:
        matching.benchmark
    # The long jobs go first, and short ones fill the cores at the end.
    priority: 1
    conda:
        ENVIRONMENT
    resources:
        **matching.resources,
    params:
        job=matching.params,
    script:
        matching.script


rule tabulate_matching:
    """Collect and average the accuracies."""
    input:
        unpack(matching_table.inputs),
    output:
        matching_table.output,
    log:
        matching_table.log,
    benchmark:
        matching_table.benchmark
    conda:
        ENVIRONMENT
    resources:
        **matching_table.resources,
    params:
        job=matching_table.params,
    script:
        matching_table.script
