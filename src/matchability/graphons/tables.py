"""Graphons and replicates as data frames."""

import numpy as np
import pandas as pd

from matchability.graphons.graphon import StepGraphon


def block_table(graphon: StepGraphon) -> pd.DataFrame:
    """Return a row for each pair of blocks: `row`, `column`, the row's `size`, and `value`."""
    rows, columns = np.indices(graphon.values.shape).reshape(2, -1)
    cells = {"size": graphon.sizes[rows], "value": graphon.values.ravel()}
    return pd.DataFrame({"row": rows, "column": columns, **cells})


def intervals(replicates: pd.DataFrame) -> pd.DataFrame:
    """Replace `replicate` and `value` by the median, the 10th and 90th percentiles, and a count."""
    setting = [column for column in replicates if column not in ("replicate", "value")]
    values = replicates.groupby(setting, sort=False)["value"]
    summary = {"median": values.median(), "low": values.quantile(0.1), "high": values.quantile(0.9)}
    return pd.DataFrame({**summary, "replicates": values.size()}).reset_index()
