# Table 1 and Figures 1 to 5 of Arroyo, Sussman, Priebe and Lyzinski. See docs/workflow.md.


include: "workflow/rules/common.smk"
include: "workflow/rules/stage.smk"
include: "workflow/rules/networks.smk"
include: "workflow/rules/figures.smk"
include: "workflow/rules/simulations.smk"
include: "workflow/rules/shuffles.smk"
include: "workflow/rules/matching.smk"
include: "workflow/rules/comparison.smk"
include: "workflow/rules/theory.smk"
include: "workflow/rules/graphons.smk"
include: "workflow/rules/beyond.smk"
# Last, because they need to know every deliverable.
include: "workflow/rules/report.smk"
include: "workflow/rules/deliver.smk"


rule all:
    """Every table and figure of the paper, and the comparison with the authors' numbers."""
    default_target: True
    input:
        *made_or_reported(TABLE1, FIGURE1, FIGURE2, FIGURE3, FIGURE4, FIGURE5, COMPARISON),


rule table1:
    """Summary statistics of the networks."""
    input:
        TABLE1,


rule figure1:
    """Noise bounds of G(n, p) and Watts-Strogatz graphs."""
    input:
        FIGURE1,


rule figure2:
    """Noise bounds of five models at two densities."""
    input:
        FIGURE2,


rule figure3:
    """Noise bounds of the networks."""
    input:
        FIGURE3,


rule figure4:
    """Matching accuracy against noise."""
    input:
        FIGURE4,


rule figure5:
    """Matching accuracy among the vertices of highest degree."""
    input:
        FIGURE5,


rule comparison:
    """Our numbers beside the authors'."""
    input:
        COMPARISON,
