# Figures 1 and 2: shuffles of simulated graphs.

simulating = stage("simulate.py", "shuffles.csv")
simulation_table = stage("tabulate_simulations.py", "replicates.csv", "means.csv", local=True)

section = config["simulations"]
# An upper bound on the edges, and on the neighbours that the shuffles of one graph visit.
pairs = section["vertices"] ** 2 / 2
visits = section["samples"] * sum(section["ks"]) * section["vertices"]
SIMULATIONS = {}
simulation_files = {}
for figure in ("figure1", "figure2"):
    runs = [
        path
        for setting in section[figure]
        for path in simulating.add_replicates(
            "_".join(str(setting[key]) for key in sorted(setting, key=lambda k: (k != "model", k))),
            replicates=section["replicates"],
            needs=Needs(megabytes=min(2e-4 * pairs, 4000), seconds=1e-9 * visits),
            seed=config["seed"],
            setting=setting,
            vertices=section["vertices"],
            ks=sorted(section["ks"]),
            samples=section["samples"],
        )
    ]
    SIMULATIONS[figure] = simulation_table.add(
        figure,
        {"runs": runs},
        replicates=section["replicates"],
        panels="model" if figure == "figure1" else "density",
    )
    means = beside(SIMULATIONS[figure], "means.csv")
    simulation_files[figure] = [
        *deliverables.table(figure, means),
        *deliverables.table(f"{figure}_replicates", SIMULATIONS[figure]),
        *deliverables.figure(figure, plotting.add(figure, {"table": means}, figure=figure)),
    ]
FIGURE1, FIGURE2 = simulation_files.values()
