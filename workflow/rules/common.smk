# The checked config, and what every rule file uses.

import os
import re
from pathlib import Path

from snakemake.exceptions import WorkflowError
from snakemake.settings.types import DeploymentMethod

from matchability.core.errors import InputError
from matchability.io.download import COPIES_VARIABLE, file_sha256
from matchability.paper.jobs.config import (
    check_graphon_sizes,
    check_names,
    check_simulation_sizes,
    check_unique_keys,
    checked_config,
    read_yaml,
)
from matchability.paper.jobs.deliverables import Deliverables
from matchability.paper.jobs.lock import lock_until_exit
from matchability.paper.jobs.needs import (
    Needs,
    blind_needs,
    by_size,
    file_needs,
    matching_needs,
    shuffling_needs,
)
from matchability.paper.jobs.chosen_networks import chosen_networks
from matchability.paper.jobs.stages import Stage, beside

ROOT = Path(workflow.basedir)
SCRIPTS = ROOT / "scripts"
# `--sdm conda` uses the environment made from environment.yml: Snakemake cannot make it, because it
# would run `pip install -e .` in another folder. A name without that option calls for conda too.
with_conda = DeploymentMethod.CONDA in workflow.deployment_settings.deployment_method
ENVIRONMENT = "matchability" if with_conda else str(ROOT / "environment.yml")
SOURCES = read_yaml(ROOT / "resources/networks.yaml")


configfile: ROOT / "config/config.yaml"


try:
    for file in workflow.configfiles:
        check_unique_keys(Path(file))
    config.update(checked_config(config, read_yaml(ROOT / "workflow/schemas/config.schema.yaml")))
    NETWORKS = chosen_networks(config, SOURCES)
    check_simulation_sizes(config["simulations"])
    check_graphon_sizes(config["graphons"])
except InputError as error:
    raise SystemExit(f"Error: {error}") from None

# Every job has one thread. Snakemake tells the other libraries so, but not Numba.
os.environ.update(NUMBA_NUM_THREADS="1")
# A relative folder means what it did where the command was typed, despite --directory.
if copies := os.environ.get(COPIES_VARIABLE):
    os.environ[COPIES_VARIABLE] = os.path.join(workflow.workdir_init, copies)

deliverables = Deliverables()


wildcard_constraints:
    job=r"[\w.-]+",


onstart:
    try:
        lock_until_exit(Path(".snakemake/run.lock"))
    except InputError as error:
        raise WorkflowError(str(error)) from None
    for message in deliverables.withdraw_stale():
        logger.warning(message)


onsuccess:
    logger.info(f"The tables and figures are in {Path('results').resolve()}")
