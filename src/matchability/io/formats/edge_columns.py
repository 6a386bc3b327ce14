"""Which columns of an edge list hold the ends, the weight and the direction."""

from dataclasses import dataclass, field

import numpy as np

from matchability.core.errors import InputError
from matchability.io.formats.column_names import end_columns, is_bookkeeping, weight_column
from matchability.io.formats.header import Parts
from matchability.io.formats.labels import is_count
from matchability.io.formats.listing import Listing, Options
from matchability.io.formats.numbers import is_integer, is_missing, is_number
from matchability.io.formats.table import filled_columns

_LINKS = {"->", "--", "-", "<->", "=>", "pp", "pd"}
_YEARS = 1800, 2100
# Dates such as 19990101 and Unix times are at least this.
_TIMESTAMP = 18_000_000


@dataclass
class Columns:
    """The roles of a table's columns, which count from 0."""

    width: int
    names: list[str]
    source: int = 0
    target: int = 1
    weight: int | None = None
    direction: int | None = None
    weight_is_guessed: bool = False
    notes: list[str] = field(default_factory=list)

    @property
    def in_use(self) -> set[int]:
        """The columns that have a role."""
        roles = self.source, self.target, self.weight, self.direction
        return {place for place in roles if place is not None}

    @property
    def end_names(self) -> tuple[str, str] | None:
        """The names of the source and target, if they have any."""
        named = max(self.source, self.target) < len(self.names)
        return (self.names[self.source], self.names[self.target]) if named else None

    def describe(self, place: int) -> str:
        """Return a column's name, or else its number."""
        return (self.names[place] if place < len(self.names) else "") or f"column {place + 1}"

    def find(self, wanted: str | int) -> int:
        """Return the column with this name, or with this number counted from 1."""
        wanted = str(wanted).strip()
        names = [name.lower() for name in self.names]
        if is_integer(wanted) and 1 <= int(wanted) <= self.width:
            return int(wanted) - 1
        if wanted.lower() in names:
            return names.index(wanted.lower())
        known = ", ".join(self.names) or f"1 to {self.width}"
        raise InputError(f"there is no column {wanted!r}; the columns are {known}")


def choose_columns(parts: Parts, separator: str, options: Options) -> Columns:
    """Give the columns their roles: as the options say, or else their names, or their values."""
    names = parts.names or []
    width = max(2, len(names), *(row.filled for row in parts.body))
    values = filled_columns(parts.body, width)
    columns = Columns(width, names)
    if options.columns is not None:
        ends = [columns.find(name) for name in options.columns]
        if len(ends) != 2 or ends[0] == ends[1]:
            raise InputError("--columns takes two different columns, such as 1,2")
        columns.source, columns.target = ends
    else:
        _check_widths(parts, separator)
        columns.source, columns.target = _find_ends(names, values)
        if "weight" in map(str.lower, columns.end_names or []):
            raise InputError(f"an edge needs two ends, but the columns are {', '.join(names)}")

    free = dict.fromkeys(p for p in range(width) if values[p] and p not in columns.in_use)
    for place in free:
        if {value.lower() for value in values[place]} <= {"directed", "undirected", "mutual"}:
            columns.direction = place
    following = max(columns.source, columns.target) + 1
    if options.chosen_weight:
        columns.weight = columns.find(options.chosen_weight)
        if columns.weight in (columns.source, columns.target):
            raise InputError(f"the column {options.chosen_weight!r} holds vertices, not weights")
    elif options.weight is not False:
        named = weight_column([name * (place in free) for place, name in enumerate(names)])
        if named is not None and _mostly_numbers(values[named]):
            columns.weight = named
        elif following in free and len(free) <= 3 and _is_unnamed(names, following):
            columns.weight = following if _mostly_numbers(values[following]) else None
            columns.weight_is_guessed = True
    if unused := [columns.describe(place) for place in free if place not in columns.in_use]:
        more = f" and {len(unused) - 4} more" if len(unused) > 4 else ""
        columns.notes.append(f"did not use {', '.join(unused[:4])}{more}; see --weight")
    return columns


def unfit_as_weights(weights: np.ndarray, listing: Listing) -> str | None:
    """Say why a column of numbers that has no name is probably not the weights."""
    given = weights[~np.isnan(weights)]
    if not len(given):
        return None
    if (given == np.round(given)).all():
        if _YEARS[0] <= given.min() and given.max() <= _YEARS[1]:
            return "looks like years"
        ascends = (np.diff(given) >= 0).all() and np.count_nonzero(np.diff(given)) >= 100
        if given.min() >= _TIMESTAMP or ascends:
            return "looks like times"
    n = len(listing.labels)
    # Zeros stand for absent edges only where every pair is listed.
    every_pair = n * (n - 1) // 2, n * (n + 1) // 2, n * (n - 1), n * n
    if not given.all() and len(weights) not in every_pair:
        return "holds zeros"
    return None


def _is_unnamed(names: list[str], place: int) -> bool:
    """Whether a column has no name, just a number from R or pandas, or one in unknown words."""
    if place >= len(names) or names[place].lstrip("VX") in ("", str(place), str(place + 1)):
        return True
    return len(names) == 3 and not end_columns(names) and not is_bookkeeping(names[place])


def _mostly_numbers(values: list[str]) -> bool:
    present = [value for value in values if not is_missing(value)]
    return 2 * sum(bool(is_number(value)) for value in present) >= max(1, len(present))


def _check_widths(parts: Parts, separator: str) -> None:
    """Refuse rows whose lengths suggest labels cut in two, or lists of neighbours."""
    rows = [row for row in parts.body if row.filled > 1]
    widths = {len(row.cells) for row in rows}
    if not rows:
        return
    if not end_columns(parts.names or [], certain=True):
        if all(row.cells[0].endswith(":") for row in rows):
            raise InputError("the rows seem to list neighbours; if so, use --format adjlist")
        rims = {row.cells[0][:1] + row.cells[row.filled - 1][-1] for row in rows}
        if rims <= {"()", "[]"} and rows[0].cells[0][-1] not in ")]":
            raise InputError("each row stands in brackets; remove them, or use --columns 1,2")
    longest = max(rows, key=lambda row: row.filled)
    if parts.names is not None:
        wrong = longest.filled > len(parts.names) and (
            len(widths) > 1 or not is_number(longest.cells[len(parts.names)])
        )
    else:
        has_text = any(not is_number(cell) for row in rows for cell in row.cells[2:] if cell)
        ragged = len({row.filled for row in rows}) > 1 and len(widths) > 1
        wrong = ragged and (len(widths) > 2 or has_text)
    if wrong:
        advice = "hold spaces" if separator == " " else "hold the separator"
        raise InputError(
            f"line {longest.line} has {longest.filled} cells, where others have "
            f"{len(parts.names) if parts.names else min(widths)}: quote labels that {advice}, use "
            "--columns 1,2 to ignore the rest, or --format adjlist if rows list neighbours"
        )


def _find_ends(names: list[str], values: list[list[str]]) -> tuple[int, int]:
    if ends := end_columns(names):
        return ends
    places = [
        place
        for place, column in enumerate(values)
        if column and not (place < len(names) and is_bookkeeping(names[place]))
    ]
    if len(places) < 3:
        return (places[0], places[1]) if len(places) == 2 else (0, 1)
    first, second, third = (set(values[place]) for place in places[:3])
    if second <= _LINKS:
        return places[0], places[2]
    # Ends share labels. Where the first two columns share none, the third may be an end.
    if len(values[places[0]]) >= 20 and first.isdisjoint(second):
        is_relation = len(second) <= 10 and not any(map(is_number, second))
        if is_relation and len(first & third) >= 5 and not _mostly_numbers(values[places[2]]):
            return places[0], places[2]
    fewer, more = sorted([len(second), len(third)])
    are_ends = len(second & third) >= max(10, 0.3 * more, 3 * len(first & second))
    if are_ends and 2 * fewer >= more and _is_clock(values[places[0]]):
        return places[1], places[2]
    # Row numbers share labels with numbered vertices, as the first column of a tree does.
    counts_rows = is_count(values[places[0]])
    if counts_rows and len(first) >= 20 and (names or first.isdisjoint(second)) and second & third:
        return places[1], places[2]
    return places[0], places[1]


def _is_clock(column: list[str]) -> bool:
    """Whether a column holds ascending whole numbers, as a contact list's times do."""
    if not all(map(is_integer, column)):
        return False
    times = list(map(int, column))
    return times == sorted(times) and times[-1] >= 1000
