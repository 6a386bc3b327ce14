"""Sparse matrices, through SciPy: Matrix Market and .npz."""

import io
import re
import zipfile
import zlib
from typing import Any

import numpy as np
import scipy.io
import scipy.sparse as sp

from matchability.errors import InputError
from matchability.io.formats.listing import Listing, check_vertex_count, numbered


def read_matrix_market(text: str) -> Listing:
    """Read a Matrix Market file. Its vertices count from 1, as in the file."""
    top = re.match(r"(?i)\s*%+ ?MatrixMarket(.*)\n((?:[ \t]*(?:%.*)?\n)*)", text)
    if top is None:
        raise InputError("the Matrix Market banner is missing, or nothing follows it")
    # SciPy would read "0.5" as 0 under a banner that says integer, and "0,5" under any.
    if (comma := text.find(",", top.end())) >= 0:
        line = text.count("\n", 0, comma) + 1
        raise InputError(f"line {line} has a comma, which Matrix Market does not allow")
    kind = top[1].lower().replace("integer", "real")
    # Comments stay as blank ones, so that SciPy's messages have the right line numbers.
    banner = f"%%MatrixMarket{kind}\n" + "%\n" * top[2].count("\n")
    data = (banner + text[top.end() :].rstrip() + "\n").encode()
    try:
        rows, columns, entries, _, _, symmetry = scipy.io.mminfo(io.BytesIO(data))
        _check_shape((rows, columns))
        if entries > len(data):
            raise ValueError(f"it declares {entries:,} entries")
        matrix = scipy.io.mmread(io.BytesIO(data), spmatrix=False)
    except InputError:
        raise
    except (ValueError, OverflowError) as error:
        raise InputError(f"not valid Matrix Market, or cut off: {error}") from None
    if symmetry != "symmetric":
        return _listing("Matrix Market", matrix, first=1)
    listing = _listing("Matrix Market", sp.tril(matrix), first=1)
    listing.directed, listing.is_matrix = False, False
    listing.both_ways = np.ones(len(listing.source), dtype=bool)
    return listing


def read_npz(data: bytes) -> Listing:
    """Read what `scipy.sparse.save_npz` wrote. Its vertices count from 0."""
    try:
        matrix = sp.load_npz(io.BytesIO(data))
        if hasattr(matrix, "check_format"):
            matrix.check_format()
    except (ValueError, KeyError, TypeError, EOFError, zipfile.BadZipFile, zlib.error):
        raise InputError("this is not a matrix that scipy.sparse.save_npz wrote") from None
    _check_shape(matrix.shape)
    return _listing("SciPy .npz", matrix, first=0)


def _check_shape(shape: tuple[int, ...]) -> None:
    if len(shape) != 2 or shape[0] != shape[1]:
        raise InputError(f"an adjacency matrix must be square, but this has shape {shape}")
    check_vertex_count(shape[0])


def _listing(name: str, matrix: Any, first: int) -> Listing:
    entries = sp.coo_array(matrix)
    if entries.dtype.kind == "c" or not np.isfinite(entries.data).all():
        raise InputError("an entry is complex, NaN or infinite")
    weights = entries.data.astype(np.float64)
    return Listing(
        name,
        numbered(entries.shape[0], first),
        entries.row,
        entries.col,
        weights,
        weight=None if (weights == 1).all() else "the entries",
        directed=None,
        is_matrix=True,
    )
