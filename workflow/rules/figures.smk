# The paper's figures, each drawn from one table.

plotting = Stage(SCRIPTS / "plot.py", "figure.pdf", "figure.png")


rule plot:
    """Draw a figure, as PDF and PNG."""
    input:
        unpack(plotting.inputs),
    output:
        plotting.output,
    log:
        plotting.log,
    benchmark:
        plotting.benchmark
    conda:
        ENVIRONMENT
    resources:
        **plotting.resources,
    params:
        job=plotting.params,
    script:
        plotting.script
