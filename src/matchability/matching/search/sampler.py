"""Sample partial matchings from the model, in time and memory that follow the edges.

A *move* of vertex i gives it another partner, or none, and passes its old partner on to whoever
held the new one, to a vertex without one, or to nobody. A visit weighs all moves of i at once: one
walk two steps out from i, and one from its partner, find every edge that a move would conserve. It
proposes a move by its weight, and Metropolis's rule corrects for the proposal (Zanella, 2020).

No partner is −1, whose row, from the last pointer to the first, is empty.
"""

from typing import Any, NamedTuple

import numpy as np

from matchability.core.compiled import inner_kernel, inner_step
from matchability.matching.model.terms import Side, Terms
from matchability.matching.model.tuning import (
    LEVELS,
    LONG_ROW,
    NEGLIGIBLE,
    STRANGERS,
    VISIT_STEPS,
)

# Every index is widened, or Numba would compile a step again for each type that reaches it.
wide: Any = np.int64


class Half(NamedTuple):
    """The matching as one graph sees it."""

    partners: np.ndarray  # or −1
    exposure: np.ndarray  # what a vertex's edges to partnered vertices add, if it has a partner


class State(NamedTuple):
    """A partial matching, and the sums that are kept up to date with it."""

    a: Half
    b: Half
    held: np.ndarray  # by vertex of a: its pair's own terms and conserved edges
    pairs: np.ndarray  # one number: how many there are
    slack: np.ndarray  # by vertex of a: how much may change before a visit is worth making
    random: np.ndarray  # one 64-bit word
    # A move's number is the new partner j; n_b + k if the old partner passes to the free vertex
    # k; or n_a + n_b if it is set free.
    gains: np.ndarray  # by move
    is_listed: np.ndarray
    moves: np.ndarray  # the moves that a visit weighs
    weights: np.ndarray  # and the logarithm of each one's weight


def state_of(a: Side, b: Side, terms: Terms, mapping: np.ndarray, seed: int = 1) -> State:
    """Return the sampler's state at a partial matching."""
    n_a, n_b = len(a.degrees), len(b.degrees)
    size = n_a + n_b + 2
    state = State(
        a=Half(np.full(n_a, -1, np.int32), np.zeros(n_a)),
        b=Half(np.full(n_b, -1, np.int32), np.zeros(n_b)),
        held=np.zeros(n_a),
        pairs=np.zeros(1, np.int64),
        slack=np.zeros(n_a),
        random=np.array([seed | 1], np.uint64),
        gains=np.zeros(size, np.float32),
        is_listed=np.zeros(size, np.bool_),
        moves=np.zeros(size, np.int32),
        weights=np.zeros(size),
    )
    _join_all(a, b, terms, state, mapping.astype(np.int32))
    return state


@inner_kernel
def sweep(
    a: Side, b: Side, terms: Terms, state: State, vertices: np.ndarray, is_greedy: bool
) -> int:
    """Visit these vertices, whose partners alone may change, and return the steps walked.

    `state.slack` is infinite at all others. A vertex far from any good move rests until its
    neighbours have moved, so settled regions cost nothing. A greedy visit takes the best move, and
    prefers any partner to none.
    """
    total = 0
    for vertex in vertices:
        state.slack[vertex] -= 1 / NEGLIGIBLE
        if state.slack[vertex] > 0:
            continue
        old = wide(state.a.partners[vertex])
        steps = _walk_length(a, b, state.a, vertex) + _walk_length(b, a, state.b, old)
        # In a dense graph a visit is long, and is made only in a share of the sweeps.
        if _uniform(state) * steps > VISIT_STEPS:
            continue
        total += steps + 400
        offset = _uniform(state)
        count, staying, rival = _weigh(a, b, terms, state, vertex, offset, is_greedy)
        place, before = _draw(state, count, staying, is_greedy)
        if place < 0:
            state.slack[vertex] = min(staying - rival - NEGLIGIBLE / 2, 1e6)
            continue
        total += steps + 400
        move, n_b = wide(state.moves[place]), len(b.degrees)
        new = move if move < n_b else wide(-1)
        other = wide(state.b.partners[move]) if move < n_b else move - n_b
        other = other if other < len(a.degrees) else wide(-1)
        gain = _exchange(a, b, terms, state, vertex, new, other, old)
        if not is_greedy:
            count, staying, _ = _weigh(a, b, terms, state, vertex, offset, is_greedy)
            after = _draw(state, count, staying, is_greedy)[1]
            if np.log(_uniform(state)) > before - gain - after:
                _exchange(a, b, terms, state, vertex, old, other, new)
    return total


@inner_kernel
def pair_worths(
    a: Side, b: Side, terms: Terms, rows: np.ndarray, columns: np.ndarray, worths: np.ndarray
) -> None:
    """Add to each cell of a block what the traits of its row and its column add."""
    for row in range(len(rows)):
        for column in range(len(columns)):
            worths[row, column] += _traits(a, b, terms, rows[row], columns[column])


@inner_kernel
def own_worths(a: Side, b: Side, terms: Terms, mapping: np.ndarray, worths: np.ndarray) -> None:
    """Set what each pair adds apart from its edges."""
    for vertex in range(len(mapping)):
        if mapping[vertex] >= 0:
            worths[vertex] = _own(a, b, terms, vertex, wide(mapping[vertex]))


@inner_kernel
def distance_levels(
    terms: Terms, width: int, first: np.ndarray, second: np.ndarray, levels: np.ndarray
) -> None:
    """Set the level of the distance between each two values."""
    for index in range(len(levels)):
        levels[index] = _level(terms, width, wide(first[index]), wide(second[index]))


@inner_step
def _weigh(
    a: Side, b: Side, terms: Terms, state: State, vertex: int, offset: float, is_greedy: bool
) -> tuple[int, float, float]:
    """List a vertex's moves with their log weights, but for the negligible ones.

    Returns their count, the log weight of staying, and a bound on that of any move.
    """
    n_a, n_b, old = len(a.degrees), len(b.degrees), wide(state.a.partners[vertex])
    gains, is_listed, moves, held = state.gains, state.is_listed, state.moves, state.held
    count = _gather(a, b, terms, state, vertex, old, offset)
    # Moves that conserve no edge are too many to weigh, so a few of them stand for all.
    near, crowd = count, np.log(max(n_b / STRANGERS, 1.0)) * (not is_greedy)
    staying = crowd if old >= 0 and not is_listed[old] else 0.0
    for index in range(min(STRANGERS, n_b)):
        count = _list(state, (int(offset * n_b) + index) % n_b, count)
    for index in range(min(STRANGERS, n_a) * (old >= 0)):
        other = (int(offset * n_a) + index) % n_a
        if state.a.partners[other] < 0:
            count = _list(state, n_b + other, count)
    _look_up(a, b, terms, state, vertex, n_b < 0, count)
    _look_up(b, a, terms, state, old, n_b >= 0, count)
    pairs = state.pairs[0] - (old >= 0)
    joining = 1e4 if is_greedy else np.log((pairs + 1) / ((n_a - pairs) * (n_b - pairs)))
    mine, alone = (held[vertex], state.b.exposure[old]) if old >= 0 else (0.0, 0.0)
    leaving = -mine - state.a.exposure[vertex] - alone - joining if old >= 0 else -np.inf
    best, rival, kept = max(staying, leaving), leaving, 0
    most = terms.best_traits + terms.unlisted
    # The most that a move gains beyond its edges, known without a fetch from far away in memory.
    hope = 2 * max(most, 0.0) + NEGLIGIBLE - min(alone, state.a.exposure[vertex])
    for index in range(count):
        move = wide(moves[index])
        gain, gains[move], is_listed[move] = gains[move] - mine, 0, False
        gain += crowd * (index >= near)
        if move == old:
            continue
        if old >= 0 and gain + hope < best - NEGLIGIBLE:
            rival = max(rival, gain + hope)
            continue
        new = move if move < n_b else wide(-1)
        other = wide(state.b.partners[move]) if move < n_b else move - n_b
        if other >= 0 and state.slack[other] == np.inf:
            continue
        if new < 0:
            gain += state.a.exposure[other] - state.a.exposure[vertex]
        elif other >= 0:
            gain -= held[other]
            gain += state.a.exposure[vertex] - state.a.exposure[other] if old < 0 else 0.0
        else:
            gain += state.b.exposure[new] - alone
            gain += state.a.exposure[vertex] + joining if old < 0 else 0.0
        passes = other >= 0 and old >= 0
        gain += _degrees(a, b, terms, vertex, new) if new >= 0 else 0.0
        gain += _degrees(a, b, terms, other, old) if passes else 0.0
        gain += most * (new >= 0) + most * passes
        if new >= 0 and gain > best - NEGLIGIBLE:
            gain += _traits(a, b, terms, vertex, new) - most
        if passes and gain > best - NEGLIGIBLE:
            gain += _traits(a, b, terms, other, old) - most
        moves[kept], state.weights[kept] = move, gain
        best, rival = max(best, gain), max(rival, gain)
        kept += gain > best - NEGLIGIBLE
    moves[kept], state.weights[kept] = n_a + n_b, leaving
    return kept + 1, staying, rival


@inner_step
def _gather(
    a: Side, b: Side, terms: Terms, state: State, vertex: int, old: int, offset: float
) -> int:
    """Add to each move's gain its similarities and the edges that it conserves; list the moves."""
    n_b, count = len(b.degrees), wide(0)
    for entry in range(a.listed_indptr[vertex], a.listed_indptr[vertex + 1]):
        state.gains[a.listed[entry]] += terms.similarity[a.listed_levels[entry]]
        count = _list(state, wide(a.listed[entry]), count)
    for entry in range(b.listed_indptr[old], b.listed_indptr[old + 1]):
        move = _move_of(state, wide(b.listed[entry]))
        state.gains[move] += terms.similarity[b.listed_levels[entry]]
        count = _list(state, move, count)
    count = _walk(a, b, terms, state, vertex, n_b < 0, offset, count)
    count = _walk(b, a, terms, state, old, n_b >= 0, offset, count)
    # What the walks miss or count twice, where the two vertices of a move are neighbours.
    for edge in range(a.indptr[vertex], a.indptr[vertex + 1]):
        move = _move_of(state, wide(a.indices[edge]))
        if (move < n_b) != (old >= 0):
            state.gains[move] -= _exposed(a, edge)
            count = _list(state, move, count)
            continue
        match = _find(b.indptr, b.indices, old, move)
        if match >= 0:
            state.gains[move] += _edge(a, b, terms, edge, match, n_b < 0)
            state.gains[move] += _edge(a, b, terms, edge, match, n_b >= 0)
            count = _list(state, move, count)
    for match in range(b.indptr[old], b.indptr[old + 1]):
        move = wide(b.indices[match])
        if state.b.partners[move] < 0:
            state.gains[move] -= _exposed(b, match)
            count = _list(state, move, count)
    return count


@inner_step
def _walk(
    near: Side,
    far: Side,
    terms: Terms,
    state: State,
    vertex: int,
    is_back: bool,
    offset: float,
    count: int,
) -> int:
    """Credit each neighbour of a neighbour's partner with the edge that it would conserve.

    A hub's neighbours are too many. A few of them are listed, and `_look_up` credits them.
    """
    gains, is_listed, moves = state.gains, state.is_listed, state.moves
    partners = state.b.partners if is_back else state.a.partners
    n_b = len(state.b.partners)
    for edge in range(near.indptr[vertex], near.indptr[vertex + 1]):
        image = partners[near.indices[edge]]
        if image < 0:
            continue
        first, last = far.indptr[image], far.indptr[image + 1]
        if last - first > LONG_ROW:
            for index in range(STRANGERS):
                place = (int(offset * (last - first)) + index) % (last - first)
                other = wide(far.indices[first + place])
                count = _list(state, _move_of(state, other) if is_back else other, count)
            continue
        for kind in range(len(terms.slopes)):
            if near.classes[kind, edge] == 0:
                continue
            worth, slope = near.conserved[near.classes[kind, edge]], terms.slopes[kind]
            back = np.uint64(terms.reverse[kind])
            for match in range(np.uint64(first), np.uint64(last)):
                grade = far.classes[back, match]
                if grade == 0:
                    continue
                gain = worth + far.conserved[grade]
                if slope:
                    gain -= slope * abs(near.ranks[kind, edge] - far.ranks[back, match])
                slot = np.uint32(far.indices[match])
                if is_back:
                    partner = state.a.partners[slot]
                    slot = np.uint32(partner if partner >= 0 else n_b + wide(slot))
                gains[slot] += gain
                moves[np.uint64(count)] = slot
                count += not is_listed[slot]
                is_listed[slot] = True
    return count


@inner_step
def _look_up(
    near: Side, far: Side, terms: Terms, state: State, vertex: int, is_back: bool, count: int
) -> None:
    """Credit the listed moves with the edges to hubs that they would conserve."""
    partners, n_b = state.b.partners if is_back else state.a.partners, len(state.b.partners)
    for edge in range(near.indptr[vertex], near.indptr[vertex + 1]):
        image = wide(partners[near.indices[edge]])
        is_hub = image >= 0 and far.indptr[image + 1] - far.indptr[image] > LONG_ROW
        for index in range(count * is_hub):
            move = other = wide(state.moves[index])
            if is_back:
                other = wide(state.b.partners[move]) if move < n_b else move - n_b
            match = _find(far.indptr, far.indices, image, other)
            if match >= 0:
                state.gains[move] += _edge(near, far, terms, edge, match, is_hub)


@inner_step
def _draw(state: State, count: int, staying: float, is_greedy: bool) -> tuple[int, float]:
    """Return a move's place in the list, or −1 for staying, and the log of all their weights."""
    best, place = staying + 1e-3, -1
    for index in range(count):
        if state.weights[index] > best:
            best, place = state.weights[index], index
    if is_greedy:
        return place, best
    # One pass: each move replaces the choice so far by its share of the total so far.
    total, place, uniform = np.exp(staying - best), -1, _uniform(state)
    limit = total / uniform
    for index in range(count):
        if state.weights[index] > best - NEGLIGIBLE:
            total += np.exp(np.float32(state.weights[index] - best))
            if total > limit:
                place, limit = index, total / _uniform(state)
    return place, best + np.log(total)


@inner_step
def _exchange(
    a: Side, b: Side, terms: Terms, state: State, vertex: int, new: int, other: int, old: int
) -> float:
    """Give `new` to the vertex and `old` to the other, and return the gain in log probability."""
    gain = _book(a, b, terms, state, vertex, old, -1.0) + _book(
        a, b, terms, state, other, new, -1.0
    )
    gain += _book(a, b, terms, state, vertex, new, 1.0)
    return gain + _book(a, b, terms, state, other, old, 1.0)


@inner_kernel
def _join_all(a: Side, b: Side, terms: Terms, state: State, mapping: np.ndarray) -> None:
    for vertex in range(len(mapping)):
        _book(a, b, terms, state, vertex, wide(mapping[vertex]), 1.0)


@inner_step
def _book(
    a: Side, b: Side, terms: Terms, state: State, vertex: int, image: int, sign: float
) -> float:
    """Add or remove one pair, and return the gain in log probability."""
    if vertex < 0 or image < 0:
        return 0.0
    held = _own(a, b, terms, vertex, image)
    for edge in range(a.indptr[vertex], a.indptr[vertex + 1]):
        other = a.indices[edge]
        state.a.exposure[other] += sign * _exposed(a, edge)
        state.slack[other] -= NEGLIGIBLE / 2
        if state.a.partners[other] >= 0:
            match = _find(b.indptr, b.indices, image, wide(state.a.partners[other]))
            if match >= 0:
                worth = _edge(a, b, terms, edge, match, sign == 0)
                state.held[other] += sign * worth
                held += worth
    for match in range(b.indptr[image], b.indptr[image + 1]):
        state.b.exposure[b.indices[match]] += sign * _exposed(b, match)
    pairs = state.pairs[0] - (sign < 0)
    joining = np.log((pairs + 1) / ((len(a.degrees) - pairs) * (len(b.degrees) - pairs)))
    state.pairs[0] = pairs + (sign > 0)
    state.held[vertex] = held if sign > 0 else 0.0
    state.a.partners[vertex], state.b.partners[image] = (image, vertex) if sign > 0 else (-1, -1)
    state.slack[vertex] = 0
    return sign * (held + state.a.exposure[vertex] + state.b.exposure[image] + joining)


@inner_step
def _own(a: Side, b: Side, terms: Terms, vertex: int, image: int) -> float:
    entry = _find(a.listed_indptr, a.listed, vertex, image)
    worth = terms.similarity[a.listed_levels[entry]] if entry >= 0 else 0.0
    return worth + _degrees(a, b, terms, vertex, image) + _traits(a, b, terms, vertex, image)


@inner_step
def _degrees(a: Side, b: Side, terms: Terms, vertex: int, image: int) -> float:
    x, y, c = a.degrees[vertex], b.degrees[image], terms.degree_form
    return max(c[0] + x * (c[1] + c[3] * x + c[5] * y) + y * (c[2] + c[4] * y), c[6])


@inner_step
def _traits(a: Side, b: Side, terms: Terms, vertex: int, image: int) -> float:
    total = terms.unlisted
    for trait in range(len(terms.widths)):
        first, second = wide(a.values[vertex, trait]), wide(b.values[image, trait])
        if first == second and first >= 0:
            total += terms.equal[first]
        elif first >= 0 and second >= 0:
            total += terms.near[trait, _level(terms, terms.widths[trait], first, second)]
    return total


@inner_step
def _level(terms: Terms, width: int, first: int, second: int) -> int:
    """Grade a squared distance in quarter octaves, which the bits of a float give for free."""
    here, there, total = np.uint64(terms.places[first]), np.uint64(terms.places[second]), 0.0
    for index in range(np.uint64(width)):
        gap = terms.coordinates[here + index] - terms.coordinates[there + index]
        total += gap * gap
    quarters = wide(np.float32(total).view(np.int32) >> 21) - 4 * (127 + 4)
    return min(max(quarters + LEVELS, 0), LEVELS - 1)


@inner_step
def _edge(a: Side, b: Side, terms: Terms, edge: int, match: int, is_turned: bool) -> float:
    """Return what an edge adds if `match`, or its reverse, is its image."""
    total = 0.0
    for kind in range(len(terms.slopes)):
        far = terms.reverse[kind] if is_turned else kind
        if a.classes[kind, edge] and b.classes[far, match]:
            total += a.conserved[a.classes[kind, edge]] + b.conserved[b.classes[far, match]]
            if terms.slopes[kind]:
                total -= terms.slopes[kind] * abs(a.ranks[kind, edge] - b.ranks[far, match])
    return total


@inner_step
def _exposed(side: Side, edge: int) -> float:
    total = 0.0
    for kind in range(len(side.classes)):
        total += side.exposed[side.classes[kind, edge]]
    return total


@inner_step
def _walk_length(near: Side, far: Side, half: Half, vertex: int) -> int:
    steps = 0
    for edge in range(near.indptr[vertex], near.indptr[vertex + 1]):
        image = half.partners[near.indices[edge]]
        if image >= 0:
            steps += min(far.indptr[image + 1] - far.indptr[image], LONG_ROW)
    return steps


@inner_step
def _move_of(state: State, other: int) -> int:
    """Return the move that passes the visited vertex's partner to this other vertex."""
    partner = state.a.partners[other]
    return partner if partner >= 0 else len(state.b.partners) + other


@inner_step
def _list(state: State, move: int, count: int) -> int:
    state.moves[count] = move
    count += not state.is_listed[move]
    state.is_listed[move] = True
    return count


@inner_step
def _find(indptr: np.ndarray, indices: np.ndarray, row: int, column: int) -> int:
    low, high = indptr[row], indptr[row + 1]
    while low < high:
        middle = (low + high) >> 1
        if indices[middle] == column:
            return middle
        low, high = (middle + 1, high) if indices[middle] < column else (low, middle)
    return -1


@inner_step
def _uniform(state: State) -> float:
    """Marsaglia's xorshift, strictly between 0 and 1. NumPy's generators count references."""
    word = state.random[0]
    word ^= word << np.uint64(13)
    word ^= word >> np.uint64(7)
    word ^= word << np.uint64(17)
    state.random[0] = word
    return ((word >> np.uint64(12)) + 0.5) / 2.0**52
