# Copies of the current config's results, under plain names.


rule deliver:
    """Copy a stored table or figure to results/tables/ or results/figures/."""
    input:
        unpack(deliverables.inputs),
    output:
        "results/{deliverable}",
    log:
        "results/logs/deliver/{deliverable}.log",
    wildcard_constraints:
        deliverable="|".join(map(re.escape, deliverables.names)),
    localrule: True
    conda:
        ENVIRONMENT
    shell:
        "(cp {input.stored:q} {output:q}.draft && mv {output:q}.draft {output:q}) 2>{log:q}"
