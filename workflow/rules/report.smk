# What `snakemake --report` shows.

import sys

lazy from matchability.paper.jobs.front_page import front_page

CAPTIONS = read_yaml(ROOT / "workflow/report/captions.yaml")
# Snakemake does not tell a workflow that it was loaded for a report.
REPORTING = any(word.partition("=")[0] in ("--report", "--reporter") for word in sys.argv)


report: "../report/workflow.rst"


def made_or_reported(*paper):
    """Return the default target's files. A report with no target shows whatever has been made."""
    return (REPORTING and deliverables.present()) or paper


def delivery_inputs(wildcards):
    """Return the inputs of `deliver`, unless a report asks for a file that is missing."""
    path = f"results/{wildcards.deliverable}"
    if REPORTING and not os.path.exists(path):
        raise SystemExit(f"Error: {path} is not made yet. First run this command without --report.")
    return deliverables.inputs(wildcards)


def report_page(records):
    """Return the report's front page. workflow.rst calls this, so other runs do not pay for it."""
    files = [record.path for record in records]
    if stale := [path for path in deliverables.stale() if Path(path) in files]:
        raise SystemExit(
            f"Error: {stale[0]} was made with another config or other code. Give --report the "
            "config of the last run, or first run the same command without --report."
        )
    template = ROOT / "workflow/report/page.html"
    return front_page(template, CAPTIONS, files, workflow.dag.jobs, config)
