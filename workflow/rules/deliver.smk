# Copies of the current config's results, under plain names.

from matchability.paper.jobs.deliverables import LOGS


rule deliver:
    """Copy a stored table or figure to results/tables/ or results/figures/."""
    input:
        unpack(delivery_inputs),
    output:
        report(
            "results/{deliverable}",
            caption="../report/caption.rst",
            category=lambda wildcards: Path(wildcards.deliverable).parent.name.capitalize(),
        ),
    log:
        LOGS / "{deliverable}.log",
    wildcard_constraints:
        deliverable="|".join(map(re.escape, deliverables.names)),
    localrule: True
    conda:
        ENVIRONMENT
    params:
        caption=lambda wildcards: CAPTIONS.get(Path(wildcards.deliverable).stem, ""),
    shell:
        "(cp {input.stored:q} {output:q}.draft && mv {output:q}.draft {output:q}) 2>{log:q}"
