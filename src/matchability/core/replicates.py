"""Averages over the replicates of an experiment."""

import pandas as pd


def average(frame: pd.DataFrame, by: list[str], values: list[str]) -> pd.DataFrame:
    """Average replicates. Columns: `by`; each of `values`, and it with `_se`; `replicates`.

    Groups keep their order of first appearance. The standard error of one replicate is NaN.

    >>> average(pd.DataFrame({"p": [0.1, 0.1], "accuracy": [0.5, 1.0]}), ["p"], ["accuracy"])
         p  accuracy  accuracy_se  replicates
    0  0.1      0.75         0.25           2
    """
    groups = frame.groupby(by, sort=False, dropna=False)
    parts = [groups[values].mean(), groups[values].sem().add_suffix("_se")]
    return pd.concat([*parts, groups.size().rename("replicates")], axis=1).reset_index()
