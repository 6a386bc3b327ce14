"""What the Snakemake workflow needs besides the science: config, planning and job set-up."""
