# Our numbers beside the authors'.

comparing = Stage(SCRIPTS / "compare.py", "comparison.csv", "summary.csv")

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


rule compare:
    """Mark each cell as agreeing with the authors' or not."""
    input:
        unpack(comparing.inputs),
    output:
        comparing.output,
    log:
        comparing.log,
    benchmark:
        comparing.benchmark
    conda:
        ENVIRONMENT
    resources:
        **comparing.resources,
    params:
        job=comparing.params,
    script:
        comparing.script
