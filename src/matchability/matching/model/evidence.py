"""What each source of evidence was worth, as a table."""

import numpy as np
lazy import pandas as pd

from matchability.matching.model.fitting import Fit, Model


def evidence_table(model: Model, fit: Fit, mapping: np.ndarray) -> pd.DataFrame:
    """Return each term's sum over a partial matching, in `nats`, and that over its pairs."""
    rows, problem, terms = np.flatnonzero(mapping >= 0), model.problem, fit.terms
    hints = model.hints.worths(terms, rows, mapping[rows]).sum(axis=0)
    names, own = [trait.name for trait in problem.traits], fit.own_worths(mapping).sum()
    found = []
    for layer, (a, _) in enumerate(problem.layers):
        suffix, weights = (
            f" of layer {layer + 1}" * (len(problem.layers) > 1),
            fit.edges.weights[layer],
        )
        alone = [
            side._replace(
                conserved=side.conserved * (edges.layer == layer),
                exposed=side.exposed * (edges.layer == layer),
            )
            for side, edges in zip((fit.a, fit.b), model.edges, strict=True)
        ]
        slopes = terms.slopes * (model.layer_of == layer)
        only = Fit(alone[0], alone[1], terms._replace(slopes=slopes), fit.edges)
        found.append(("edges" + suffix, only.worths(mapping).sum() - own - weights))
        found += [("weights" + suffix, weights)] * (a.weights is not None)
    found += [("degrees", own - hints.sum()), *zip(names, hints, strict=False)]
    found += [("similarity", hints[-1])] * (problem.similarity is not None)
    table = pd.DataFrame(found, columns=["source", "nats"])
    return table.assign(nats_per_pair=table["nats"] / max(len(rows), 1))
