"""What the workflow runs: experiments, the comparison with the authors, plots and job support."""
