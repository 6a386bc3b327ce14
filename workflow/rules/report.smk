# What `snakemake --report` shows.

CAPTIONS = read_yaml(ROOT / "workflow/report/captions.yaml")


report: "../report/workflow.rst"


def report_page(records):
    """Return the report's front page. workflow.rst calls this, so other runs do not pay for it."""
    from matchability.workflow.report import front_page

    files = [record.path for record in records]
    if stale := [path for path in deliverables.stale() if Path(path) in files]:
        raise SystemExit(
            f"Error: {stale[0]} was made with another config or other code. Give --report the "
            "config of the last run, or first run the same command without --report."
        )
    template = ROOT / "workflow/report/page.html"
    return front_page(template, CAPTIONS, files, workflow.dag.jobs, config)
