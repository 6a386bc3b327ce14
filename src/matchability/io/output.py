"""The one way to write a file: it appears whole or not at all."""

import errno
import os
import shutil
import stat
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

lazy import pandas as pd

from matchability.core.errors import InputError
from matchability.io.spreadsheets import guarded

_NO_ROOM = errno.ENOSPC, errno.EDQUOT, errno.EFBIG
_ACCESS_LIST = "system.posix_acl_access"


@contextmanager
def whole_file(path: str | os.PathLike) -> Iterator[Path]:
    """Yield a draft path to write to. It replaces `path` if the block ends without an error.

    The draft has the final name, so writers that go by the suffix work. Parent folders are made.
    A replaced file keeps its permissions, and a new one gets those of the umask.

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
        # Some writers move a private temporary file into place.
        draft.touch()
        usual = draft.stat().st_mode
        draft.unlink()
        yield draft
        _set_mode(draft, usual)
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
    """Yield a draft's path. Errors then name the user's path, and never the draft's."""
    # Beside the target, because a rename is atomic only within one file system.
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        folder = tempfile.TemporaryDirectory(prefix=".draft-", dir=target.parent)
    except OSError as error:
        raise InputError(f"cannot write {shown_as}: {error.strerror}") from None
    draft, shown = os.path.join(folder.name, target.name), os.fspath(shown_as)
    try:
        with folder:
            yield Path(draft)
    except InputError as error:
        error.args = (str(error).replace(draft, shown),)
        raise
    except OSError as error:
        # A failed write names no file, and a failed copy names its source first.
        unnamed = error.filename is None and error.errno in _NO_ROOM
        for name in [draft] if unnamed else map(str, (error.filename, error.filename2)):
            if name.startswith(draft):
                raise OSError(error.errno, error.strerror, name.replace(draft, shown)) from None
        raise


def _move(draft: Path, target: Path) -> None:
    if draft.is_dir() and target.is_dir():
        for entry in list(draft.iterdir()):
            _move(entry, target / entry.name)
        return
    if target.is_file():
        _copy_access(target, draft)
    draft.replace(target)


def _copy_access(old: Path, new: Path) -> None:
    """Give a file the owner, group, mode and access list of the one that it replaces."""
    status = old.stat()
    for owner in status.st_uid, -1:  # Only root may give a file away.
        with suppress(OSError):
            os.chown(new, owner, status.st_gid)
    with suppress(OSError):
        os.setxattr(new, _ACCESS_LIST, os.getxattr(old, _ACCESS_LIST))
    # Another group must not gain the old group's rights.
    withheld = 0 if new.stat().st_gid == status.st_gid else stat.S_IRWXG
    _set_mode(new, status.st_mode & ~withheld)


def _set_mode(path: Path, mode: int) -> None:
    # Only if it differs: file systems that have no modes refuse to set one.
    if path.stat().st_mode != mode:
        path.chmod(stat.S_IMODE(mode))
