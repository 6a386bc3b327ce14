# conda env create -f environment.yml && conda activate matchability
# The packages are listed once, in pyproject.toml. Snakemake is not on conda-forge.
name: matchability
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.15
  - pip
  - pip:
      - -e .[test]
