# The target `beyond`: Figure 4 without the truth, and Figure 3 at its worst. See docs/beyond.md.

blind_matching = stage("match_blind.py", "curve.csv", priority=1)
shuffle_search = stage("search_shuffles.py", "shuffles.csv")
beyond_report = stage(
    "report_beyond.py",
    "blind_curves.csv",
    "three_ways.csv",
    "worst_case.csv",
    "three_ways.pdf",
    "worst_case.pdf",
    "three_ways.png",
    "worst_case.png",
    local=True,
)

section = config["beyond"]
try:
    check_names("beyond.by_network", section["by_network"], SOURCES | NETWORKS)
except InputError as error:
    raise SystemExit(f"Error: {error}") from None

curves = []
searches = []
for name, graph in GRAPHS.items():
    chosen = section | section["by_network"].get(name, {})
    curves.append(
        blind_matching.add(
            name,
            {"graph": graph},
            needs=by_size(
                blind_needs, VERTICES[name], chosen["replicates"] * (len(chosen["p"]) or 6)
            ),
            seed=config["seed"],
            network=name,
            p=sorted(chosen["p"]) or None,
            replicates=chosen["replicates"],
        )
    )
    searches.append(
        shuffle_search.add(
            name,
            {"graph": graph},
            needs=by_size(shuffling_needs, VERTICES[name], config["shuffles"]["samples"]),
            seed=config["seed"],
            network=name,
            samples=config["shuffles"]["samples"],
        )
    )
blind_curves = beyond_report.add(
    "beyond",
    {"blind": curves, "from_truth": beside(MATCHINGS, "figure4_means.csv"), "shuffles": searches},
)
BEYOND = deliverables.table("blind_curves", blind_curves)
for name in ("three_ways", "worst_case"):
    BEYOND += deliverables.table(f"beyond_{name}", beside(blind_curves, f"{name}.csv"))
    BEYOND += deliverables.figure(f"beyond_{name}", beside(blind_curves, f"{name}.pdf"))


rule beyond:
    """Figure 4 blind and at the ceiling; Figure 3 at its worst. Not part of the default target."""
    input:
        BEYOND,
