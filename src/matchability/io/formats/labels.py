"""The labels of vertices: their numbering, and which of them are the same."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from matchability.core.errors import InputError
from matchability.io.formats.listing import check_vertex_count, quoted
from matchability.io.formats.numbers import is_integer, is_number

# Up to this many labels are searched for two spellings of one name.
_HAND_MADE = 100_000


def numbered(n: int, first: int = 1) -> list[str]:
    """Return the labels of vertices that have only a position."""
    check_vertex_count(n)
    return list(map(str, range(first, first + n)))


def is_count(labels: list[str]) -> bool:
    """Whether labels count up from 0 or 1."""
    first = int(labels[:1] == ["1"])
    return all(label == str(number) for number, label in enumerate(labels, first))


def label_key(label: str) -> str:
    """Return what labels that look the same share, such as an é of one character and of two."""
    return unicodedata.normalize("NFC", label).replace("\N{NO-BREAK SPACE}", " ")


def number_labels(
    source: pa.ChunkedArray, target: pa.ChunkedArray
) -> tuple[list[str], np.ndarray, np.ndarray]:
    """Number the labels of two columns in the order that they appear. A blank cell gets −1."""
    rows = len(source)
    found = pa.chunked_array(source.chunks + target.chunks, source.type).dictionary_encode()
    if not rows:
        return [], np.empty(0, np.int32), np.empty(0, np.int32)
    codes = np.concatenate([chunk.indices.to_numpy() for chunk in found.chunks])
    spellings = found.chunks[-1].dictionary
    del found
    first_seen = np.full(len(spellings), 2 * rows, np.uint32)
    for end in 0, 1:
        places = np.arange(end, 2 * rows, 2, dtype=np.uint32)
        np.minimum.at(first_seen, codes[end * rows :][:rows], places)
    order = np.argsort(first_seen)
    spellings = spellings.take(order).to_numpy(zero_copy_only=False).tolist()
    labels = list(map(str.strip, spellings))
    vertex_of = np.empty(len(order), np.int32)
    if labels == spellings and all(labels) and all(map(str.isascii, labels)):
        vertex_of[order] = np.arange(len(order))
    else:
        labels, vertex_of[order] = _merge_spellings(labels)
    return labels, vertex_of.take(codes[:rows]), vertex_of.take(codes[rows:])


def _merge_spellings(spellings: list[str]) -> tuple[list[str], list[int]]:
    labels: list[str] = []
    vertex_of = {"": -1}
    vertices = []
    for spelling in spellings:
        vertex = vertex_of.setdefault(label_key(spelling), len(labels))
        if vertex == len(labels):
            labels.append(spelling)
        vertices.append(vertex)
    return labels, vertices


def check_spellings(labels: list[str], notes: list[str]) -> None:
    """Refuse a label of several lines, and point out two that may be meant as one."""
    text = "\n".join(labels)
    if text.count("\n") >= max(1, len(labels)):
        label = next(label for label in labels if "\n" in label)
        raise InputError(f"the label {quoted(label)} spans lines; a quote may be missing")
    if len(labels) > _HAND_MADE:
        return
    loose = unicodedata.normalize("NFKC", text).casefold().replace("’", "'")
    if re.search(r"[.,]|e[-+\d]", loose):
        loose = "\n".join(map(_plain_number, loose.split("\n")))
    if loose != text and len(set(keys := loose.split("\n"))) < len(labels):
        first_of: dict[str, str] = {}
        for key, label in zip(keys, labels, strict=True):
            if (twin := first_of.setdefault(key, label)) != label:
                twins = f"{quoted(twin)} and {quoted(label)}"
                notes.append(f"labels count as typed, so {twins} are two vertices")
                return


def _plain_number(label: str) -> str:
    """Return 12 for 12.0 and 1.2e+01, and other labels without a last full stop."""
    if is_number(label) and not is_integer(label):
        return repr(float(label.replace(",", ".").replace("−", "-"))).removesuffix(".0")
    return label.rstrip(".")


def distinct_labels(ids: list[str], names: Sequence[str | None], notes: list[str]) -> list[str]:
    """Label each vertex by its name, or else its id. A shared name gets the id appended.

    >>> distinct_labels(["1", "2", "3", "4"], ["Ann", "Ann", "Bo", None], [])
    ['Ann (1)', 'Ann (2)', 'Bo', '4']
    """
    labels = [name or key for key, name in zip(ids, names, strict=True)]
    renamed: set[int] = set()
    # An appended id may spell another vertex's name. Repeated ids are for the parser to refuse.
    while len(uses := Counter(labels)) < len(labels) and len(set(ids)) == len(ids):
        for vertex in [vertex for vertex, label in enumerate(labels) if uses[label] > 1]:
            labels[vertex] += f" ({ids[vertex]})"
            renamed.add(vertex)
    if renamed:
        notes.append(f"appended the id to {len(renamed):,} labels that repeat")
    return labels
