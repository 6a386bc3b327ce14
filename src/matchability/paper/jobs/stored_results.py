"""Reading stored results back."""

from collections.abc import Iterable

import pandas as pd


def read_result(path: str) -> pd.DataFrame:
    """Read a stored table, in which a network may be called NA or 007."""
    return pd.read_csv(path, dtype={"network": str}, keep_default_na=False, na_values=[""])


def read_results(paths: Iterable[str]) -> pd.DataFrame:
    """Stack stored tables. A row that two batches both hold is kept once."""
    return pd.concat(map(read_result, paths)).drop_duplicates(ignore_index=True)
