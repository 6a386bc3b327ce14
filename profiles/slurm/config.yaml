# Slurm, through the `slurm` extra. See docs/cluster.md.
executor: slurm
jobs: 100
# For tables and figures, which are made where Snakemake runs.
local-cores: 2
# Each attempt asks for more memory and time.
retries: 2
latency-wait: 60
# The plugin's default, sacct, hangs on a cluster without job accounting.
slurm-status-command: squeue
slurm-init-seconds-before-status-checks: 10
