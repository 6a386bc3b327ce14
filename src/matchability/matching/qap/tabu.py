"""Robust tabu search for the quadratic assignment problem (Taillard, 1991)."""

import numpy as np

from matchability.core.compiled import kernel


def tabu_search(
    flow: np.ndarray, distance: np.ndarray, start: np.ndarray, moves: int, rng: np.random.Generator
) -> np.ndarray:
    """Return the cheapest permutation met in this many swaps.

    Each move is the best swap that does not put both facilities back where they lately were,
    unless it sets a record. The cost of every swap is kept in a table, which a move changes by a
    term of rank two, so a move takes n² steps and not n³.
    """
    # [i, l]: the cost of i's flows if it alone moved to l
    placed_cost = flow @ distance[:, start].T + flow.T @ distance[start]
    return _search(flow, distance, placed_cost, start, moves, rng)


@kernel
def _search(
    flow: np.ndarray,
    distance: np.ndarray,
    placed_cost: np.ndarray,
    start: np.ndarray,
    moves: int,
    rng: np.random.Generator,
) -> np.ndarray:
    n = len(start)
    place, best = start.copy(), start.copy()
    changes, banned_until = np.zeros((n, n)), np.zeros((n, n), np.int64)
    for i in range(n):
        _price_swaps(flow, distance, place, placed_cost, changes, i)
    flow_out, flow_in, way_out, way_in = np.empty(n), np.empty(n), np.empty(n), np.empty(n)
    excess, move = 0.0, 0  # how far the current cost is above the record
    while move < moves or excess == 0:
        move += 1
        r, s, least = -1, -1, np.inf
        for i in range(n):
            for j in range(np.uint64(i)):
                if changes[i, j] < least and (
                    min(banned_until[i, place[j]], banned_until[j, place[i]]) < move
                    or changes[i, j] < -excess
                ):
                    r, s, least = i, np.int64(j), changes[i, j]  # type: ignore[assignment]
        if r < 0 or (move > moves and (least >= 0 or move > 2 * moves)):
            break
        for k in range(n):
            flow_out[k], flow_in[k] = flow[k, r] - flow[k, s], flow[r, k] - flow[s, k]
            way_out[k] = distance[k, place[s]] - distance[k, place[r]]
            way_in[k] = distance[place[s], k] - distance[place[r], k]
        for i in range(n):
            out, into = flow_out[i], flow_in[i]
            for location in range(n):
                placed_cost[i, location] += out * way_out[location] + into * way_in[location]
        for moved in (r, s):
            banned_until[moved, place[moved]] = move + 1 + int(rng.random() ** 2 * 2 * n)
        place[r], place[s] = place[s], place[r]
        placed_out, placed_in = way_out[place], way_in[place]
        for i in range(n):
            out, into, out_way, in_way = flow_out[i], flow_in[i], placed_out[i], placed_in[i]
            for j in range(np.uint64(i)):
                changes[i, j] += (out - flow_out[j]) * (placed_out[j] - out_way) + (
                    into - flow_in[j]
                ) * (placed_in[j] - in_way)
        for moved in (r, s):
            _price_swaps(flow, distance, place, placed_cost, changes, moved)
        excess += least
        if excess < 0:
            excess = 0.0
            for i in range(n):
                best[i] = place[i]
    return best


@kernel
def _price_swaps(
    flow: np.ndarray,
    distance: np.ndarray,
    place: np.ndarray,
    placed_cost: np.ndarray,
    changes: np.ndarray,
    i: int,
) -> None:
    """Compute afresh what each swap with facility i adds to the cost, below the diagonal."""
    here = place[i]
    for j, there in enumerate(place):
        moved = placed_cost[i, there] + placed_cost[j, here]
        mutual_flow = flow[i, i] + flow[j, j] - flow[i, j] - flow[j, i]
        stay = distance[here, here] + distance[there, there]
        mutual = mutual_flow * (stay - distance[here, there] - distance[there, here])
        changes[max(i, j), min(i, j)] = (
            moved - placed_cost[i, here] - placed_cost[j, there] + mutual
        )
