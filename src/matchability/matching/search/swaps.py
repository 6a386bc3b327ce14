"""Improve or sample a permutation by swapping partners, in memory that follows the edges."""

from typing import NamedTuple

import numpy as np

from matchability.core.compiled import kernel

# Partners drawn at random for each vertex, to stand for all those that share no neighbour with it.
STRANGERS = 2
# Swaps this many nats worse than the best one are never drawn.
NEGLIGIBLE = 10.0
# A visit is allowed this many steps for each edge of the vertex and its partner, within a range.
STEPS_PER_EDGE = 64
FEWEST_STEPS, MOST_STEPS = 512, 32_768
# A vertex with thrice this many neighbours first asks only so many whether it should stay.
POLLS = (10, 40)


class Side(NamedTuple):
    """One graph as the swaps see it. Two vertices are neighbours if any edge joins them."""

    indptr: np.ndarray
    indices: np.ndarray
    ranks: np.ndarray  # entries × kinds of edge: the weight's quantile, or −1 for no such edge
    bonus_indptr: np.ndarray  # a sparse matrix of what single pairs add to the score
    bonus_indices: np.ndarray
    bonuses: np.ndarray


class Scores(NamedTuple):
    """A conserved edge of kind c scores base[c] − slope[c] · (the difference of its two ranks)."""

    base: np.ndarray
    slope: np.ndarray
    reverse: np.ndarray  # the kind that an edge has when seen from its other end


# What each swap would gain, whether its vertex is listed, and the list.
type Tally = tuple[np.ndarray, np.ndarray, np.ndarray]


@kernel
def sweep(
    a: Side,
    b: Side,
    scores: Scores,
    mapping: np.ndarray,
    movable: np.ndarray,
    betas: np.ndarray,
    patience: float,
    rng: np.random.Generator,
) -> np.ndarray:
    """Visit every vertex once for each β, and return the permutation after each round.

    A visit draws among all swaps, with odds exp(β · gain), or takes the best if β is infinite. One
    walk two steps out from the vertex and from its partner gives every gain at once. A vertex far
    from any good swap rests until a neighbour moves, so settled regions cost nothing.

    Beside hubs and in dense graphs that walk is long. A visit that passes its allowance is made
    only in that share of the rounds, so that a round's time follows the edges. `patience`
    multiplies the allowance of vertices that have edges left to gain.
    """
    n = len(mapping)
    mapping, inverse, identity = mapping.copy(), np.empty(n, np.int64), np.arange(n)
    held, rest = np.zeros(n), np.zeros(n)  # each vertex's part of the score; rounds to skip
    for vertex in range(n):
        inverse[mapping[vertex]] = vertex
    for vertex in range(n):
        _book(a, b, scores, mapping, vertex, vertex, 0.5, 1.0, held, rest)
    gains, listed, partners = np.zeros(n), np.zeros(n, np.bool_), np.empty(n + 1, np.int64)
    tally = gains, listed, partners
    none = n - n  # literals would compile the callee again
    one = none + 1
    history = np.empty((len(betas), n), np.int64)
    for turn, beta in enumerate(betas):
        for vertex in range(n):
            rest[vertex] -= 1
            if rest[vertex] > 0 or not movable[vertex]:
                continue
            image = mapping[vertex]
            share = _visiting_share(a, b, scores, mapping, inverse, vertex, held, patience)
            if share < 1 and rng.random() >= share:
                continue
            if _clearly_stays(a, b, scores, vertex, mapping, inverse, tally, rng):
                rest[vertex] = np.inf
                continue
            listed[vertex] = True
            count = _gather(a, b, scores, vertex, mapping, inverse, tally, none, none, one)
            count = _gather(b, a, scores, image, inverse, identity, tally, count, none, one)
            for edge in range(a.indptr[vertex], a.indptr[vertex + 1]):
                # An edge between the two is held by both, and survives the swap, reversed.
                other = a.indices[edge]
                match = _find(b.indptr, b.indices, image, mapping[other])
                if match >= 0:
                    gains[other] += _score(a.ranks, b.ranks, scores, edge, match, False)
                    gains[other] += _score(a.ranks, b.ranks, scores, edge, match, True)
                    count = _list(other, listed, partners, count)
            for _ in range(STRANGERS):
                other = int(rng.random() * n)
                if not listed[other]:
                    gains[other] = np.log(n / STRANGERS) / beta
                    count = _list(other, listed, partners, count)
            chosen, best = vertex, -np.inf
            draw = 1e-9 if beta == np.inf else -np.log(rng.standard_exponential()) / beta
            for other in partners[:count]:
                gain = gains[other] - held[vertex] - held[other] if movable[other] else -np.inf
                gains[other], listed[other], best = 0.0, False, max(best, gain)
                if beta < np.inf and beta * (gain - draw) > -NEGLIGIBLE:
                    gain -= np.log(rng.standard_exponential()) / beta  # Gumbel's trick
                if gain > draw:
                    chosen, draw = other, gain
            gains[vertex], listed[vertex] = 0.0, False
            rest[vertex] = -beta * best / 2 - NEGLIGIBLE / 2 if best < 0 and count else 0.0
            if chosen != vertex:
                for sign in (-1.0, 1.0):
                    _book(a, b, scores, mapping, vertex, vertex, sign, sign, held, rest)
                    _book(a, b, scores, mapping, chosen, vertex, sign, sign, held, rest)
                    if sign < 0:
                        mapping[vertex], mapping[chosen] = mapping[chosen], image
                inverse[mapping[vertex]], inverse[image] = vertex, chosen
        for vertex in range(n):  # a slice assignment takes longer to compile than all the rest
            history[turn, vertex] = mapping[vertex]
    return history


@kernel
def _visiting_share(
    a: Side,
    b: Side,
    scores: Scores,
    mapping: np.ndarray,
    inverse: np.ndarray,
    vertex: int,
    held: np.ndarray,
    patience: float,
) -> float:
    """Return a visit's allowance over the length of its walk."""
    image, steps = mapping[vertex], 0
    for edge in range(a.indptr[vertex], a.indptr[vertex + 1]):
        steps += _degree(b.indptr, mapping[a.indices[edge]])
    for edge in range(b.indptr[image], b.indptr[image + 1]):
        steps += _degree(a.indptr, inverse[b.indices[edge]])
    here, there = _degree(a.indptr, vertex), _degree(b.indptr, image)
    allowance = min(max(STEPS_PER_EDGE * (here + there), FEWEST_STEPS), MOST_STEPS)
    content = held[vertex] > (here - 0.5) * scores.base.sum()
    return allowance * (1.0 if content else patience) / max(steps, 1)


@kernel
def _clearly_stays(
    a: Side,
    b: Side,
    scores: Scores,
    vertex: int,
    mapping: np.ndarray,
    inverse: np.ndarray,
    tally: Tally,
    rng: np.random.Generator,
) -> bool:
    """Whether a sample of a vertex's many neighbours puts its partner far ahead of any other.

    A swap that gains all the same does so at its other vertex, whose own visit finds it.
    """
    gains, listed, partners = tally
    for polled in POLLS:
        stride = _degree(a.indptr, vertex) // polled
        if stride < 3:
            return False
        none, offset = stride - stride, int(rng.random() * stride)
        count = _gather(a, b, scores, vertex, mapping, inverse, tally, none, offset, stride)
        own, rival = gains[vertex], 0.0
        for other in partners[:count]:
            if other != vertex:
                rival = max(rival, gains[other])
            gains[other], listed[other] = 0.0, False
        if own - rival > NEGLIGIBLE + 4 * scores.base[0]:
            return True
    return False


@kernel
def _gather(
    near: Side,
    far: Side,
    scores: Scores,
    vertex: int,
    to_far: np.ndarray,
    owners: np.ndarray,
    tally: Tally,
    count: int,
    offset: int,
    stride: int,
) -> int:
    """Add to gains[owners[v]] what `vertex` would score if matched to v, for each v of `far`."""
    gains, listed, partners = tally
    indptr, indices, far_ranks = far.indptr, far.indices, far.ranks
    plain = len(scores.base) == 1 and scores.slope[0] == 0
    for edge in range(near.indptr[vertex] + offset, near.indptr[vertex + 1], stride):
        image = to_far[near.indices[edge]]
        for kind in range(len(scores.base)):
            rank, far_kind = near.ranks[edge, kind], np.uint64(scores.reverse[kind])
            base, slope = scores.base[kind], scores.slope[kind]
            if rank < 0:
                continue
            for match in range(np.uint64(indptr[image]), np.uint64(indptr[image + 1])):
                owner, score = np.uint64(owners[np.uint32(indices[match])]), base
                if not plain:
                    far_rank = far_ranks[match, far_kind]
                    score = (far_rank >= 0) * (base - slope * abs(rank - far_rank))
                gains[owner] += score
                partners[np.uint64(count)] = owner
                count += not listed[owner]
                listed[owner] = True
    for entry in range(near.bonus_indptr[vertex], near.bonus_indptr[vertex + 1]):
        owner = owners[near.bonus_indices[entry]]
        gains[owner] += near.bonuses[entry]
        count = _list(owner, listed, partners, count)
    return count


@kernel
def _book(
    a: Side,
    b: Side,
    scores: Scores,
    mapping: np.ndarray,
    vertex: int,
    skipped: int,
    edge_sign: float,
    bonus_sign: float,
    held: np.ndarray,
    rest: np.ndarray,
) -> None:
    """Enter a vertex's bonus and conserved edges into `held`, at both ends, and wake those ends."""
    image, rest[vertex] = mapping[vertex], 0
    entry = _find(a.bonus_indptr, a.bonus_indices, vertex, image)
    if entry >= 0:
        held[vertex] += bonus_sign * a.bonuses[entry]
    for edge in range(a.indptr[vertex], a.indptr[vertex + 1]):
        other = a.indices[edge]
        match = _find(b.indptr, b.indices, image, mapping[other])
        rest[other] = 0
        if match >= 0 and other != skipped:
            score = edge_sign * _score(a.ranks, b.ranks, scores, edge, match, False)
            held[vertex] += score
            held[other] += score


@kernel
def _score(
    ranks: np.ndarray, far_ranks: np.ndarray, scores: Scores, edge: int, match: int, flipped: bool
) -> float:
    total = 0.0
    for kind in range(len(scores.base)):
        rank = ranks[edge, kind]
        far_rank = far_ranks[match, scores.reverse[kind] if flipped else kind]
        if rank >= 0 and far_rank >= 0:
            total += scores.base[kind] - scores.slope[kind] * abs(rank - far_rank)
    return total


@kernel
def _list(vertex: int, listed: np.ndarray, partners: np.ndarray, count: int) -> int:
    partners[count] = vertex
    count += not listed[vertex]
    listed[vertex] = True
    return count


@kernel
def _degree(indptr: np.ndarray, row: int) -> int:
    return indptr[row + 1] - indptr[row]


@kernel
def _find(indptr: np.ndarray, indices: np.ndarray, row: int, column: int) -> int:
    low, high = indptr[row], indptr[row + 1]
    while low < high:
        middle = (low + high) >> 1
        if indices[middle] == column:
            return middle
        low, high = (middle + 1, high) if indices[middle] < column else (low, middle)
    return -1
