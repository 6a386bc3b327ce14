"""The searches behind `worst_case`. Vertices are numbered by ascending degree, as int64."""

import numpy as np

from matchability.core.compiled import kernel

# A neighbour is a hub if it has this many times more neighbours than there are candidates so far.
HUB_FACTOR = 16
# A chain tries at most this many neighbours of its end.
CHAIN_CHOICES = 32


@kernel
def _position(indices: np.ndarray, low: int, high: int, vertex: int) -> int:
    """Return the first place from `low` to `high` that holds `vertex` or a later one."""
    while low < high:
        middle = (low + high) >> 1
        low, high = (middle + 1, high) if indices[middle] < vertex else (low, middle)
    return low


@kernel
def _adjacent(indptr: np.ndarray, indices: np.ndarray, u: int, v: int) -> bool:
    place = _position(indices, indptr[u], indptr[u + 1], v)
    return place < indptr[u + 1] and indices[place] == v


@kernel
def _shared(indptr: np.ndarray, indices: np.ndarray, v: int, start: int, end: int) -> int:
    """Count the vertices in `indices[start:end]` that are neighbours of v."""
    count = 0
    for edge in range(start, end):
        count += _adjacent(indptr, indices, v, indices[edge])
    return count


@kernel
def nearest_rows(
    indptr: np.ndarray, indices: np.ndarray, first_of_degree: np.ndarray, stride: int
) -> tuple[np.ndarray, np.ndarray]:
    """Return each vertex's nearest look-alike and its distance, dᵤ + dᵥ − 2 (shared + adjacent).

    Only a vertex within two steps, or the one of least degree, can be nearest. Shared neighbours
    are counted by walking two steps, but not through hubs: of a hub's neighbours, only those whose
    degree could still beat the best are looked at. So a hub's leaves do not cost its degree each.
    Only the middle vertex of each `stride` is done.
    """
    n = len(indptr) - 1
    nearest, distances = np.empty(n, np.int64), np.empty(n, np.int64)
    shared, seen, candidates = np.zeros(n, np.int64), np.full(n, -1), np.empty(n, np.int64)
    for u in range(stride // 2, n, stride):
        start, end = indptr[u], indptr[u + 1]
        degree, count, hubs = end - start, 1, start
        lowest = 1 if u == 0 else 0
        seen[u], seen[lowest], shared[lowest], candidates[0] = u, u, 0, lowest
        while hubs < end:
            via = indices[hubs]
            if indptr[via + 1] - indptr[via] > HUB_FACTOR * (count + degree):
                break
            for edge in range(indptr[via], indptr[via + 1]):
                v = indices[edge]
                if seen[v] != u:
                    seen[v], shared[v], candidates[count] = u, 0, v
                    count += 1
                shared[v] += 1
            hubs += 1
        for edge in range(start, end):
            v = indices[edge]
            if seen[v] != u:
                seen[v], shared[v], candidates[count] = u, 0, v
                count += 1
            shared[v] += 1

        best, choice = 2 * n, -1
        for index in range(count):
            v = candidates[index]
            alike = shared[v] + _shared(indptr, indices, v, hubs, end)
            distance = degree + indptr[v + 1] - indptr[v] - 2 * alike
            if distance < best or (distance == best and v < choice):
                best, choice = distance, v
        for hub in range(hubs, end):
            edge, last = indptr[indices[hub]], indptr[indices[hub] + 1]
            while edge < last:
                v = indices[edge]
                other = indptr[v + 1] - indptr[v]
                # A vertex first met here lacks the earlier neighbours of u. So do all after it.
                if hub - start + max(0, other - (end - hub)) >= best:
                    break
                if degree - other >= best:
                    edge = _position(indices, edge, last, first_of_degree[degree - best + 1])
                    continue
                if seen[v] != u:
                    seen[v] = u
                    distance = degree + other - 2 * _shared(indptr, indices, v, hubs, end)
                    if distance < best:
                        best, choice = distance, v
                edge += 1
        nearest[u], distances[u] = choice, best
    return nearest[stride // 2 :: stride], distances[stride // 2 :: stride]


@kernel
def _exchange(indptr: np.ndarray, indices: np.ndarray, image: np.ndarray, u: int, v: int) -> int:
    """Exchange the images of u and v, and return the change in X."""
    change = 0
    for one, other in ((u, v), (v, u)):
        for edge in range(indptr[one], indptr[one + 1]):
            if indices[edge] != other:
                target = image[indices[edge]]
                change += _adjacent(indptr, indices, image[one], target)
                change -= _adjacent(indptr, indices, image[other], target)
    image[u], image[v] = image[v], image[u]
    return 2 * change


@kernel
def _dwarfs(indptr: np.ndarray, v: int, u: int) -> bool:
    """Say if v has far more neighbours than u, which makes it a poor partner and slow to try."""
    return indptr[v + 1] - indptr[v] > 2 * (indptr[u + 1] - indptr[u]) + 32


@kernel
def grow_chain(indptr: np.ndarray, indices: np.ndarray, first: int, k: int) -> np.ndarray:
    """Return k vertices that make a cheap cycle, each the best neighbour of the one before.

    On a lattice this shifts a whole stretch by one place, which costs only its two ends.
    """
    image, chain = np.arange(len(indptr) - 1), np.full(k, first)
    unused = 0
    for size in range(1, k):
        end = chain[size - 1]
        while image[unused] != unused or unused == first:
            unused += 1
        best, choice, tried = np.inf, unused, 0
        for edge in range(indptr[end], indptr[end + 1]):
            v = indices[edge]
            if image[v] == v and tried < CHAIN_CHOICES and not _dwarfs(indptr, v, end):
                tried += 1
                change = _exchange(indptr, indices, image, end, v)
                image[end], image[v] = image[v], image[end]
                if change < best:
                    best, choice = change, v
        image[end], image[choice] = image[choice], image[end]
        chain[size] = choice
    return chain


@kernel
def _similar(
    indptr: np.ndarray, indices: np.ndarray, nearest: np.ndarray, u: int, dice: np.ndarray
) -> int:
    """Propose a partner for u: its look-alike, a vertex one or two steps away, or a low degree."""
    if dice[0] < 0.3:
        return nearest[u]
    if dice[0] < 0.5 or indptr[u] == indptr[u + 1]:
        return int(dice[1] ** 2 * len(nearest))
    v = u
    for step in range(1, 2 if dice[0] < 0.65 else 3):
        v = indices[indptr[v] + int(dice[step] * (indptr[v + 1] - indptr[v]))]
    return nearest[u] if _dwarfs(indptr, v, u) else v


@kernel
def improve(
    indptr: np.ndarray,
    indices: np.ndarray,
    nearest: np.ndarray,
    image: np.ndarray,
    moved: np.ndarray,
    dice: np.ndarray,
) -> None:
    """Lower X in place by moves that keep k, one for each row of 6 uniform numbers in `dice`.

    A move re-routes two moved vertices, or takes a vertex or a swap out and puts another in. It is
    one or two exchanges, so it costs only their degrees. Moves that leave X as it is are kept.
    """
    n, k = len(image), len(moved)
    slot = np.full(n, -1)
    for index in range(k):
        slot[moved[index]] = index
    for move in range(len(dice)):
        u = moved[int(dice[move, 3] * k)]
        out = image[u]
        if dice[move, 4] < 0.35:
            v = _similar(indptr, indices, nearest, out, dice[move])
            v = v if slot[v] >= 0 else moved[int(dice[move, 5] * k)]
            keeps_k = v != u and v != out and image[v] != u
            if keeps_k and _exchange(indptr, indices, image, u, v) > 0:
                image[u], image[v] = image[v], image[u]
            continue
        is_swap = image[out] == u
        host = int(dice[move, 5] ** 2 * n) if is_swap else moved[int(dice[move, 5] * k)]
        new = _similar(indptr, indices, nearest, host, dice[move])
        if slot[new] >= 0 or host in (new, out) or (is_swap and slot[host] >= 0):
            continue
        change = _exchange(indptr, indices, image, u, out)
        if change + _exchange(indptr, indices, image, host, new) > 0:
            image[host], image[new] = image[new], image[host]
            image[u], image[out] = image[out], image[u]
            continue
        moved[slot[out]], slot[new], slot[out] = new, slot[out], -1
        if is_swap:
            moved[slot[u]], slot[host], slot[u] = host, slot[u], -1
