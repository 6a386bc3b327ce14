# Our numbers beside the authors'.

comparing = stage("compare.py", "comparison.csv", "summary.csv", local=True)

published = {file.stem: file for file in (ROOT / "resources/published").glob("*.csv")}
cells = comparing.add(
    "comparison",
    {
        "summaries": SUMMARIES,
        **SIMULATIONS,
        "shuffles": SHUFFLES,
        "matchings": MATCHINGS,
        **{f"published_{name}": file for name, file in published.items()},
    },
    as_published=config["graphs"]["as_published"],
)
COMPARISON = [
    *deliverables.table("comparison", cells),
    *deliverables.table("comparison_summary", beside(cells, "summary.csv")),
]
