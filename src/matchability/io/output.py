"""The one way to write a file: it appears whole or not at all."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

lazy import pandas as pd

from matchability.core.errors import InputError
from matchability.io.spreadsheets import guarded


@contextmanager
def whole_file(path: str | os.PathLike) -> Iterator[Path]:
    """Yield a draft path to write to. It replaces `path` if the block ends without an error.

    The draft has the final name, so writers that go by the suffix work. Parent folders are made.

    >>> with tempfile.TemporaryDirectory() as folder:
    ...     with whole_file(Path(folder, "note.txt")) as draft:
    ...         _ = draft.write_text("done")
    ...     os.listdir(folder)
    ['note.txt']
    """
    target = Path(path)
    if target.is_dir():
        raise InputError(f"cannot write {path}: it is a folder")
    if target.exists() and not target.is_file():
        raise InputError(f"cannot write {path}: it is not a regular file")
    target = target.resolve()
    with _draft_beside(target, shown_as=path) as draft:
        yield draft
        _move(draft, target)


@contextmanager
def whole_folder(path: str | os.PathLike) -> Iterator[Path]:
    """Yield a draft folder to fill. It becomes `path` if the block ends without an error.

    If `path` exists, the new files replace their namesakes one by one, once all are written, and
    other files stay: the folder may hold the user's own work.
    """
    target = Path(path).resolve()
    if target.exists() and not target.is_dir():
        raise InputError(f"cannot write the folder {path}: a file has that name")
    with _draft_beside(target / "draft" if target.exists() else target, shown_as=path) as draft:
        draft.mkdir()
        yield draft
        _move(draft, target)


def write_table(frame: pd.DataFrame, path: str | os.PathLike) -> None:
    """Write a frame, without its index, as UTF-8 text with the same bytes on every system.

    A `.tsv` file is for programs: tabs, and text as typed. Any other is comma-separated and safe
    in a spreadsheet: text that would run as a formula gets a leading apostrophe.
    """
    for_programs = Path(path).suffix.lower() == ".tsv"
    if not for_programs:
        text = frame.select_dtypes(exclude=["number", "bool"])
        frame = frame.copy()
        frame[text.columns] = text.astype(object).map(_as_text)
        frame = frame.rename(columns=_as_text)
    with whole_file(path) as draft:
        frame.to_csv(draft, sep="\t" if for_programs else ",", index=False, lineterminator="\n")


def copy_file(source: str | os.PathLike, path: str | os.PathLike) -> None:
    """Copy a file's bytes to `path`, whole or not at all."""
    with whole_file(path) as draft:
        shutil.copyfile(source, draft)


def _as_text(cell: object) -> object:
    return guarded(cell) if isinstance(cell, str) else cell


@contextmanager
def _draft_beside(target: Path, shown_as: str | os.PathLike) -> Iterator[Path]:
    # Beside the target, because a rename is atomic only within one file system.
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        folder = tempfile.TemporaryDirectory(prefix=".draft-", dir=target.parent)
    except OSError as error:
        raise InputError(f"cannot write {shown_as}: {error.strerror}") from None
    with folder:
        yield Path(folder.name, target.name)


def _move(draft: Path, target: Path) -> None:
    if draft.is_dir() and target.is_dir():
        for entry in list(draft.iterdir()):
            _move(entry, target / entry.name)
    else:
        draft.replace(target)
