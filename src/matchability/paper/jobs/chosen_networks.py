"""The networks of a run: the paper's, and those under `own_networks` in the config."""

import codecs
import os
import re
from pathlib import Path, PurePosixPath
from typing import Any
from urllib.parse import unquote, urlsplit

from matchability.core.errors import InputError
from matchability.paper.jobs.config import check_names

# A name that starts with a sign would be changed in the tables, to keep spreadsheets safe.
_NAME = re.compile(r"[^\W_].{0,59}")


def chosen_networks(config: dict, paper: dict[str, dict]) -> dict[str, dict]:
    """Return each network's source, in an order that does not depend on the config's.

    A source has a `path`, or a `url`, `sha256` and `file` (its name).
    """
    own = {name: _own_source(name, entry, paper) for name, entry in config["own_networks"].items()}
    check_names("networks", config["networks"], paper | own)
    check_names("matching.limits", config["matching"]["limits"], paper | own)
    chosen = {name: source for name, source in paper.items() if name in config["networks"]}
    if not chosen and not own:
        raise InputError("config key networks: name at least one, here or in own_networks")
    return chosen | dict(sorted(own.items()))


def _own_source(name: object, entry: str | dict, paper: dict) -> dict[str, Any]:
    key = f"config key own_networks.{name}"
    if not isinstance(name, str):
        raise InputError(f"{key}: put the name in quotes")
    if not (_NAME.fullmatch(name) and name.isprintable()):
        raise InputError(f"{key}: a name starts with a letter or digit, and has 1 to 60 characters")
    taken = [*paper, *(source["label"] for source in paper.values())]
    if name.strip().casefold() in map(str.casefold, taken):
        raise InputError(f"{key}: one of the paper's networks has this name")
    source: dict[str, Any] = {"path": entry} if isinstance(entry, str) else dict(entry)
    if ("path" in source) == ("url" in source):
        raise InputError(f"{key}: give either a path or a url")
    try:
        codecs.lookup(source.get("options", {}).get("encoding", "utf-8"))
    except LookupError as error:
        raise InputError(f"{key}.options.encoding: {error}") from None

    if "url" in source:
        source["sha256"] = source["sha256"].lower()
        file = source.get("file") or _file_name(key, source["url"])
        source["file"] = re.sub(r"[^\w.-]+|^\.*$", "_", file)
    elif "://" in source["path"]:
        raise InputError(f"{key}: a URL needs a checksum, as in {{url: ..., sha256: ...}}")
    else:
        source["path"] = path = Path(os.path.expanduser(source["path"])).absolute()
        if not (os.path.isfile(path) and os.access(path, os.R_OK)):
            raise InputError(f"{key}: {path} is not a file that can be read")
        source["file"] = path.name
    return source


def _file_name(key: str, url: str) -> str:
    try:
        return PurePosixPath(unquote(urlsplit(url).path)).name
    except ValueError as error:
        raise InputError(f"{key}.url: {error}") from None
