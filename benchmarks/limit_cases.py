"""Each stated limit, with a function that builds an input of a given size and uses it."""

import numpy as np

import matchability as mt
from matchability import models


def with_hubs(n, m):
    """Return a heavy-tailed graph with exactly m edges."""
    rng = np.random.default_rng(1)
    ends = (n * rng.random((m + m // 10, 2)) ** 2).astype(np.int32)
    edges = mt.Graph.from_edges(n, ends).edges()
    return mt.Graph.from_edges(n, edges[rng.choice(len(edges), m, replace=False)])


def small_world(m):
    a = models.watts_strogatz(1_000_000, -(-m // 1_000_000), 0.1, seed=1)
    return mt.Graph.from_edges(a.n, a.edges()[:m])


def match(a):
    mt.match(a, mt.corrupt(a, lost=0.02, seed=2)[0], seed=3)


def faq(n):
    a = models.gnm(n, 5, seed=1)
    b, truth = mt.corrupt(a, lost=0.05, seed=2)
    mt.faq(a, b, start=truth)


def corrupt(added):
    n = 100_000
    mt.corrupt(mt.Graph.from_edges(n, []), (added - 0.5) / (n * (n - 1) / 2), seed=1)


def quadratic_assignment(n):
    mt.quadratic_assignment(*np.random.default_rng(1).random((2, n, n)), seed=2)


def exact_match(n):
    a = models.gnp(n, 0.5, seed=1)
    mt.exact_match(a, mt.corrupt(a, 0.005, seed=2)[0])


def maximum_likelihood(n):
    a = models.gnm(n, 5, seed=1)
    lost = mt.channel.BlockRates(np.arange(n) % 2, np.array([[0.01, 0.05], [0.05, 0.1]]))
    b, _ = mt.corrupt(a, lost=lost, added=1e-4, seed=2)
    mt.maximum_likelihood(a, b, lost=lost, added=1e-4, seed=3)


LIMITS = {
    "corrupt: added edges": (500_000_000, corrupt),
    "faq: vertices": (50_000, faq),
    "exact_match: vertices": (40, exact_match),
    "maximum_likelihood with rates by block: vertices": (5000, maximum_likelihood),
    "quadratic_assignment: rows": (5000, quadratic_assignment),
    "match: vertices": (2_000_000, lambda n: match(with_hubs(n, 4 * n))),
    "match: edges": (50_000_000, lambda m: match(small_world(m))),
}
