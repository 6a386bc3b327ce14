# The real networks, and Table 1.

loading = stage("load_network.py", "graph.npz", priority=2)
loading_own = stage("load_own_network.py", "graph.npz", priority=2)
summarising = stage("summarise_network.py", "summary.csv")
summary_table = stage("tabulate_networks.py", "table1.csv", local=True)

# None for a user's network, whose size is not known until it has been read.
VERTICES = {name: source.get("vertices") for name, source in NETWORKS.items()}
DOWNLOADS = {}
GRAPHS = {}
for name, source in NETWORKS.items():
    if file := source.get("path"):
        sha256 = file_sha256(file)
    else:
        sha256 = source["sha256"]
        download = f"{sha256[:16]}/{source['file']}"
        DOWNLOADS[download] = source | {"own": name not in SOURCES}
        file = f"results/downloads/{download}"

    if name in SOURCES:
        bundled = name == "karate" and config["graphs"]["bundled_karate"]
        GRAPHS[name] = loading.add(
            name,
            {} if bundled else {"file": file},
            network=name,
            sha256=None if bundled else sha256,
            as_published=config["graphs"]["as_published"],
        )
    else:
        GRAPHS[name] = loading_own.add(
            name,
            {"file": file},
            needs=file_needs,
            sha256=sha256,
            # The same bytes are read another way under another suffix.
            suffixes=Path(source["file"]).suffixes,
            options=source.get("options", {}),
        )

summaries = [
    summarising.add(name, {"graph": graph}, needs=file_needs, network=name)
    for name, graph in GRAPHS.items()
]
SUMMARIES = summary_table.add("table1", {"summaries": summaries})
TABLE1 = deliverables.table("table1", SUMMARIES)


rule download:
    """Fetch a file, or copy it from matchability_DATA, and check its sha256."""
    output:
        "results/downloads/{download}",
    log:
        "results/logs/download/{download}.log",
    priority: 2
    # A cluster's nodes often have no network.
    localrule: True
    conda:
        ENVIRONMENT
    params:
        url=lambda wildcards: DOWNLOADS[wildcards.download]["url"],
        sha256=lambda wildcards: DOWNLOADS[wildcards.download]["sha256"],
        own=lambda wildcards: DOWNLOADS[wildcards.download]["own"],
    script:
        "../../scripts/download.py"
