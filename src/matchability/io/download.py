"""Files with a known checksum, from the web or from a folder of copies."""

import hashlib
import os
from pathlib import Path

lazy import pooch

from matchability.core.errors import InputError
from matchability.io.output import copy_file, whole_file

COPIES_VARIABLE = "MATCHABILITY_DATA"


def file_sha256(path: str | os.PathLike) -> str:
    """Return the SHA-256 of a file, in hexadecimal."""
    with open(path, "rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def check_sha256(path: str | os.PathLike, sha256: str) -> None:
    """Raise an `InputError` unless the file has this checksum."""
    found = file_sha256(path)
    if found != sha256.lower():
        raise InputError(f"{path} has the sha256 {found}, but {sha256} is expected")


def fetch(url: str, sha256: str, path: str | os.PathLike, retries: int = 3) -> None:
    """Put the file at `url` in `path`, if it has this checksum. Otherwise write nothing.

    If MATCHABILITY_DATA names a folder, the file with `path`'s name is copied from there, and the
    network is never used. A download that fails or has other bytes is tried `retries` more times.
    """
    name = Path(path).name
    remedy = f"Get {url} (sha256 {sha256}) and save it as"
    if copies := os.environ.get(COPIES_VARIABLE):
        copy = Path(copies, name).absolute()
        if not copy.is_file():
            raise InputError(f"{COPIES_VARIABLE} has no {name}. {remedy} {copy}")
        try:
            check_sha256(copy, sha256)
        except InputError as error:
            raise InputError(f"{error}. {remedy} {copy}") from None
        copy_file(copy, path)
        return

    with whole_file(path) as draft:
        source = pooch.Pooch(
            draft.parent,
            base_url="",
            registry={draft.name: f"sha256:{sha256}"},
            urls={draft.name: url},
            retry_if_failed=retries,
        )
        try:
            source.fetch(draft.name)
        except (OSError, ValueError) as error:
            cause = " ".join(str(error).split()).rstrip(".")
            raise InputError(
                f"cannot download {name}: {cause}. {remedy} {Path(path).absolute()}, "
                f"or as {name} in a folder that {COPIES_VARIABLE} names"
            ) from None
