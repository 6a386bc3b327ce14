# The real networks, and Table 1.

loading = Stage(SCRIPTS / "load_network.py", "graph.npz")
summarising = Stage(SCRIPTS / "summarise_network.py", "summary.csv")
summary_table = Stage(SCRIPTS / "tabulate_networks.py", "table1.csv")

# In the order of SOURCES, so that the order in the config changes nothing.
NETWORKS = [name for name in SOURCES if name in config["networks"]]
VERTICES = {name: SOURCES[name]["vertices"] for name in NETWORKS}
DOWNLOADS = {}
GRAPHS = {}
for name in NETWORKS:
    source = SOURCES[name]
    download = f"{source['sha256'][:16]}/{source['file']}"
    DOWNLOADS[download] = source
    bundled = name == "karate" and config["graphs"]["bundled_karate"]
    GRAPHS[name] = loading.add(
        name,
        {} if bundled else {"file": f"results/downloads/{download}"},
        network=name,
        sha256=None if bundled else source["sha256"],
        as_published=config["graphs"]["as_published"],
    )

summaries = [summarising.add(name, {"graph": GRAPHS[name]}, network=name) for name in NETWORKS]
SUMMARIES = summary_table.add("table1", {"summaries": summaries})
TABLE1 = deliverables.table("table1", SUMMARIES)


rule download:
    """Fetch a file, or copy it from MATCHABILITY_DATA, and check its sha256."""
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
    script:
        "../../scripts/download.py"


rule load_network:
    """Read a network's file into the form that later jobs load."""
    input:
        unpack(loading.inputs),
    output:
        loading.output,
    log:
        loading.log,
    benchmark:
        loading.benchmark
    priority: 2
    conda:
        ENVIRONMENT
    resources:
        **loading.resources,
    params:
        job=loading.params,
    script:
        loading.script


rule summarise_network:
    """Compute a network's row of Table 1."""
    input:
        unpack(summarising.inputs),
    output:
        summarising.output,
    log:
        summarising.log,
    benchmark:
        summarising.benchmark
    conda:
        ENVIRONMENT
    resources:
        **summarising.resources,
    params:
        job=summarising.params,
    script:
        summarising.script


rule tabulate_networks:
    """Stack the rows of Table 1."""
    input:
        unpack(summary_table.inputs),
    output:
        summary_table.output,
    log:
        summary_table.log,
    benchmark:
        summary_table.benchmark
    conda:
        ENVIRONMENT
    resources:
        **summary_table.resources,
    params:
        job=summary_table.params,
    script:
        summary_table.script
