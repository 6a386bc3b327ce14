"""The tables and figures under their plain names, as copies of stored results."""

import filecmp
import time
from pathlib import Path
from typing import Any

LOGS = Path("results/logs/deliver")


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
        path = f"results/{wildcards.deliverable}"
        inputs = {"stored": self._stored[path]}
        if self._is_stale(path):
            # Snakemake goes by dates, and a result stored for an earlier config may be the older
            # file. An input that was written just now makes it run the job.
            marker = Path(".snakemake/stale", wildcards.deliverable)
            marker.parent.mkdir(parents=True, exist_ok=True)
            marker.write_text(str(time.time_ns()))
            inputs["marker"] = str(marker)
        return inputs

    def withdraw_stale(self) -> None:
        """Remove other configs' deliverables, so that a run that stops leaves no mixture."""
        for path in self.stale():
            Path(path).unlink()
        # A log shows that a file was delivered, and is not the user's own.
        for log in LOGS.rglob("*.log"):
            path = f"results/{log.relative_to(LOGS).with_suffix('')}"
            if path not in self._stored:
                Path(path).unlink(missing_ok=True)
                log.unlink()

    def stale(self) -> list[str]:
        """Return the deliverables that exist, and are not the current config's results."""
        return list(filter(self._is_stale, self._stored))

    def _is_stale(self, path: str) -> bool:
        stored = self._stored[path]
        return Path(path).exists() and not (
            Path(stored).exists() and filecmp.cmp(path, stored, shallow=False)
        )
