"""The tables and figures under their plain names, as copies of stored results."""

import filecmp
import os
import shutil
import time
from collections.abc import Iterator
from functools import cached_property
from itertools import count
from pathlib import Path
from typing import Any

LOGS = Path("results/logs/deliver")
STORE = Path("results/store")
SET_ASIDE = Path("results/set-aside")


class Deliverables:
    """Which stored result belongs under each plain name, for the current config."""

    def __init__(self) -> None:
        self._stored: dict[str, str] = {}

    def table(self, name: str, stored: str) -> list[str]:
        """Deliver a stored CSV file in results/tables/."""
        return [self.file(f"results/tables/{name}.csv", stored)]

    def figure(self, name: str, stored: str) -> list[str]:
        """Deliver a stored PDF, and the PNG beside it, in results/figures/."""
        return [
            self.file(f"results/figures/{name}{suffix}", str(Path(stored).with_suffix(suffix)))
            for suffix in (".pdf", ".png")
        ]

    def file(self, path: str, stored: str) -> str:
        """Deliver a stored file at a path under results/, and return that path."""
        self._stored[path] = stored
        return path

    @property
    def names(self) -> list[str]:
        """The paths of all deliverables, below results/."""
        return [path.removeprefix("results/") for path in self._stored]

    def inputs(self, wildcards: Any) -> dict[str, str]:
        """Return the inputs of the job that copies one deliverable."""
        return {"stored": self._stored[f"results/{wildcards.deliverable}"], **self._marker}

    def present(self) -> list[str]:
        """Return the deliverables that exist."""
        return list(filter(os.path.lexists, self._stored))

    def stale(self) -> list[str]:
        """Return the deliverables that exist, and are not the current config's results."""
        return [path for path in self.present() if not _same(path, self._stored[path])]

    def withdraw_stale(self) -> list[str]:
        """Clear away all but the current config's results, and return messages that say so.

        A file is deleted only if the store has its bytes. Any other may be the user's work.
        """
        withdrawn, messages = [], []
        retired = dict(self._retired())
        for path in [*self.stale(), *filter(os.path.lexists, retired)]:
            copies = STORE.glob(f"*/*/*{Path(path).suffix}")
            if not os.path.islink(path) and any(_same(path, copy) for copy in copies):
                os.unlink(path)
                withdrawn.append(path.removeprefix("results/"))
            else:
                messages.append(
                    f"Moved {path} to {_set_aside(Path(path))}: it is not a copy of a stored result"
                )
        for log in retired.values():
            log.unlink()
        if withdrawn:
            messages.append(
                f"Withdrew the results of another config or other code, which {STORE} keeps: "
                + ", ".join(withdrawn)
            )
        return messages

    def _retired(self) -> Iterator[tuple[str, Path]]:
        """Yield each path that was delivered once and that this config lacks, with its log."""
        for log in sorted(LOGS.rglob("*.log")):
            path = f"results/{log.relative_to(LOGS).with_suffix('')}"
            if path not in self._stored:
                yield path, log

    @cached_property
    def _marker(self) -> dict[str, str]:
        """An input written just now, if there is anything to withdraw.

        Snakemake goes by dates, and a stored result may be older than a stale copy. It also skips
        `onstart`, which withdraws, when its target is up to date. This gives it copying to do.
        """
        if not (self.stale() or any(self._retired())):
            return {}
        marker = Path(".snakemake/stale-deliverables")
        marker.parent.mkdir(exist_ok=True)
        marker.write_text(str(time.time_ns()))
        return {"marker": str(marker)}


def _same(path: str, stored: str | Path) -> bool:
    files = os.path.isfile(path) and os.path.isfile(stored)
    return files and filecmp.cmp(path, stored, shallow=False)


def _set_aside(path: Path) -> Path:
    """Move a file to a name that is still free, and return that."""
    SET_ASIDE.mkdir(exist_ok=True)
    places = (SET_ASIDE / f"{path.stem}-{number}{path.suffix}" for number in count(1))
    return Path(shutil.move(path, next(place for place in places if not os.path.lexists(place))))
