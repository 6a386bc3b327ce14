# Experiments on the theory of Sections 2 to 4. See docs/theory.md.

theory_runs = stage("run_theory.py", "trials.csv")
theory_plots = stage("plot_theory.py", "table.csv", "figure.pdf", "figure.png", local=True)

section = config["theory"]
# The slowest experiment, for one replicate. A batch with blind replicates takes longer.
growth = (section["vertices"] / 100) ** 2
THEORY = []
for name in section["experiments"]:
    runs = theory_runs.add_replicates(
        name,
        replicates=section["replicates"],
        needs=Needs(megabytes=20 * growth, seconds=max(1, growth)),
        seed=config["seed"],
        experiment=name,
        vertices=section["vertices"],
        exact_vertices=section["exact_vertices"],
        blind_replicates=section["blind_replicates"],
    )
    table = theory_plots.add(
        name, {"runs": runs}, experiment=name, replicates=section["replicates"]
    )
    THEORY += deliverables.table(f"theory_{name}", table)
    THEORY += deliverables.figure(f"theory_{name}", beside(table, "figure.pdf"))


rule theory:
    """An experiment for each result of Sections 2 to 4. Not part of the default target."""
    input:
        THEORY,
