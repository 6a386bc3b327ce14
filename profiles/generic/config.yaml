# Any cluster with a submit command, through the `cluster` extra. See docs/cluster.md.
executor: cluster-generic
# Replace this with your cluster's. Memory is in megabytes, and run time in minutes.
cluster-generic-submit-cmd: >-
  sbatch --parsable --job-name={rule} --cpus-per-task={threads} --mem={resources.mem_mb}
  --time={resources.runtime} --output=.snakemake/log/job-%j.log
# Ctrl-C calls this with the ids that the submit command printed.
cluster-generic-cancel-cmd: scancel
jobs: 100
# For tables and figures, which are made where Snakemake runs.
local-cores: 2
# Each attempt asks for more memory and time.
retries: 2
latency-wait: 60
