# The target `graphons`: convergence, estimation and private release of graph limits.

graphon_runs = stage("graphon_experiment.py", "replicates.csv")
graphon_estimates = stage("estimate_graphon.py", "blocks.csv")
graphon_reports = stage("report_graphons.py", "table.csv", "figure.pdf", "figure.png", local=True)

section = dict(config["graphons"])
replicates = section.pop("replicates")
graphon_results = {}
for name, sizes in section.items():
    vertices = sizes["vertices"]
    largest = max(vertices) if isinstance(vertices, list) else vertices
    # Convergence and matching hold dense matrices; the others only edges.
    dense = name in ("convergence", "reidentification")
    cells = largest * (largest if dense else sizes.get("degree", 2 * largest**0.5))
    runs = graphon_runs.add_replicates(
        name,
        replicates=replicates,
        needs=Needs(megabytes=300 + 1e-4 * cells, seconds=2 + 3e-6 * cells),
        seed=config["seed"],
        experiment=name,
        sizes=sizes,
    )
    graphon_results[name] = graphon_reports.add(
        name, {"runs": runs}, experiment=name, replicates=replicates
    )
runs = [
    graphon_estimates.add(
        name, {"graph": graph}, needs=Needs(2000, 60), seed=config["seed"], network=name
    )
    for name, graph in GRAPHS.items()
]
graphon_results["networks"] = graphon_reports.add("networks", {"runs": runs}, experiment="networks")

GRAPHONS = []
for name, table in graphon_results.items():
    GRAPHONS += deliverables.table(f"graphon_{name}", table)
    GRAPHONS += deliverables.figure(f"graphon_{name}", beside(table, "figure.pdf"))


rule graphons:
    """Graph limits: convergence, estimation and private release."""
    input:
        GRAPHONS,
