"""Fit the terms of traits and similarities to a set of pairs."""

import numpy as np
import scipy.sparse as sp

from matchability.matching.model import pair_terms
from matchability.matching.model.problem import Problem
from matchability.matching.model.terms import Terms
from matchability.matching.model.tuning import CHANCE_PAIRS, FORBIDDEN, LEAST_CHANCE, LEVELS
from matchability.matching.search.sampler import distance_levels

# In a matrix of levels, 0 is a pair that is not listed, and 1 a pair that only traits nominate.
FIRST_LEVEL = 2


class Hints:
    """A problem's traits and similarities, graded, with the chance of each grade."""

    def __init__(self, problem: Problem, rng: np.random.Generator) -> None:
        self._traits, self._has_similarity = problem.traits, problem.similarity is not None
        traits = problem.traits
        # The values of all traits are numbered in one run.
        self._counts = np.array([len(trait.points) for trait in traits], np.int64)
        self._firsts = self._counts.cumsum() - self._counts
        self.values = [np.full((n, len(traits)), -1, np.int32) for n in problem.shape]
        for index, trait in enumerate(traits):
            for table, own in zip(self.values, (trait.a, trait.b), strict=True):
                table[own >= 0, index] = own[own >= 0] + self._firsts[index]
        widths = np.array([trait.points.shape[1] for trait in traits], np.int64)
        self._blank = Terms(
            reverse=np.zeros(0, np.int64),
            slopes=np.zeros(0, np.float32),
            degree_form=np.zeros(0),
            similarity=np.zeros(FIRST_LEVEL, np.float32),
            unlisted=0.0,
            equal=np.zeros(self._counts.sum(), np.float32),
            near=np.zeros((len(traits), LEVELS), np.float32),
            widths=widths,
            places=np.append(0, np.repeat(widths, self._counts).cumsum()),
            coordinates=np.concatenate([np.zeros(0, "f"), *(t.points.ravel() for t in traits)]),
            best_traits=0.0,
        )
        self._chances = [pair_terms.value_chances(t.a, t.b, len(t.points)) for t in traits]
        self._near_chances = [self._near_chance(index, rng) for index in range(len(traits))]
        self._chance_pairs = [
            rng.integers(n, size=CHANCE_PAIRS * bool(traits)) for n in problem.shape
        ]
        self.levels = sp.csr_array(problem.shape, dtype=np.int32)
        if (similarity := problem.similarity) is not None:
            levels, self._unlisted, self._level_chances = pair_terms.similarity_levels(similarity)
            self.levels = sp.csr_array(
                (levels + FIRST_LEVEL, similarity.tocoo().coords), problem.shape
            )

    def fit(self, rows: np.ndarray, columns: np.ndarray, hopeful: bool) -> Terms:
        """Fit to these pairs, or else hope that every hint is good. Edges' terms are left blank."""
        equal, near = self._blank.equal.copy(), self._blank.near.copy()
        owns = [
            slice(first, first + n) for first, n in zip(self._firsts, self._counts, strict=True)
        ]
        for index, own in enumerate(owns):
            equal[own], near[index] = self._fit_trait(index, rows, columns, hopeful)
        terms = self._blank._replace(equal=equal, near=near)
        if self._has_similarity:
            chance = self._level_chances
            levels = self.levels[rows, columns] - FIRST_LEVEL if len(rows) else rows
            found = np.bincount(np.where(levels < 0, self._unlisted, levels), minlength=len(chance))
            worths = pair_terms.level_worths(None if hopeful else found, chance)
            similarity = np.append(np.zeros(FIRST_LEVEL), worths - worths[self._unlisted])
            terms = terms._replace(
                similarity=similarity.astype("f"), unlisted=float(worths[self._unlisted])
            )
        if owns and not hopeful:
            terms = self._counted_once(terms, rows, columns)
        for index, own in enumerate(owns):
            if self._traits[index].must_agree:
                equal[own], near[index] = -np.log(self._chances[index]), FORBIDDEN
        best = sum(
            max(equal[own].max(initial=0), row.max()) for own, row in zip(owns, near, strict=True)
        )
        return terms._replace(
            widths=terms.widths * (np.ptp(near, axis=1) > 0), best_traits=float(best)
        )

    def worths(self, terms: Terms, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
        """Return what each trait, and last the similarity, adds to each of these pairs."""
        worths = np.zeros((len(rows), len(self._traits) + 1))
        for index, near in enumerate(terms.near):
            present, values, is_equal, levels = self._compare(index, rows, columns)
            worths[present, index] = np.where(is_equal, terms.equal[values], near[levels])
        if self._has_similarity and len(rows):
            worths[:, -1] = terms.unlisted + terms.similarity[self.levels[rows, columns]]
        return worths

    def forbids(self, mapping: np.ndarray) -> np.ndarray:
        """Mark the pairs that differ in a trait that must agree."""
        strict = [trait.must_agree for trait in self._traits]
        first, second = self.values[0][:, strict], self.values[1][:, strict][mapping]
        return ((first != second) & (first >= 0) & (second >= 0)).any(axis=1)

    def _fit_trait(
        self, trait: int, rows: np.ndarray, columns: np.ndarray, hopeful: bool
    ) -> tuple[np.ndarray, np.ndarray]:
        """A true pair has one value by copying, or else two that may be near each other."""
        _, values, is_equal, levels = self._compare(trait, rows, columns)
        chances, near_chance = self._chances[trait], self._near_chances[trait]
        found = None if hopeful else np.bincount(levels[~is_equal], minlength=LEVELS)
        copied = (
            0.5
            if hopeful
            else pair_terms.copied_share(chances[values - self._firsts[trait]], is_equal)
        )
        near = pair_terms.level_worths(found, near_chance) + np.log1p(-copied)
        # An equal value is also a near one: as near as others that are as rare.
        level = np.searchsorted(near_chance.cumsum(), chances / 2)
        return np.log(copied / chances + np.exp(near[level])), near

    def _counted_once(self, terms: Terms, rows: np.ndarray, columns: np.ndarray) -> Terms:
        """Scale the sources down where they repeat each other."""
        stride = 1 + 6 * len(rows) // CHANCE_PAIRS
        true = self.worths(terms, rows[::stride], columns[::stride])
        if (useful := true.any(axis=0)).sum() < 2:
            return terms
        weights, chance = np.ones(len(useful), "f"), self.worths(terms, *self._chance_pairs)
        weights[useful] = pair_terms.joint_weights(true[:, useful], chance[:, useful])
        terms.equal[:] *= np.repeat(weights[:-1], self._counts)
        terms.near[:] *= weights[:-1, np.newaxis]
        return terms._replace(
            similarity=terms.similarity * weights[-1], unlisted=terms.unlisted * float(weights[-1])
        )

    def _compare(self, trait: int, rows: np.ndarray, columns: np.ndarray) -> tuple[np.ndarray, ...]:
        """Return which pairs have both values, and their first value, equality and distance."""
        first, second = self.values[0][rows, trait], self.values[1][columns, trait]
        present = (first >= 0) & (second >= 0)
        first, second = first[present], second[present]
        return present, first, first == second, self._levels(trait, first, second)

    def _levels(self, trait: int, first: np.ndarray, second: np.ndarray) -> np.ndarray:
        levels = np.empty(len(first), np.int64)
        distance_levels(self._blank, self._blank.widths[trait], first, second, levels)
        return levels

    def _near_chance(self, trait: int, rng: np.random.Generator) -> np.ndarray:
        """Return the chance of each level of distance, from pairs within each graph."""
        counts = np.full(LEVELS, 2 / LEVELS)
        for values in self.values:
            present = values[values[:, trait] >= 0, trait]
            size = max(CHANCE_PAIRS, int(len(present) / LEAST_CHANCE / 2)) * (len(present) > 0)
            first, second = rng.choice(present, (2, size))
            differ = first != second
            counts += np.bincount(self._levels(trait, first[differ], second[differ]), None, LEVELS)
        return counts / counts.sum()
