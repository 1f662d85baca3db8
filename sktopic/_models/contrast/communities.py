"""Find a graph's communities under the map equation (Rosvall and Bergstrom 2008).

A good partition gives a random walk a short description: it seldom leaves a community,
and communities are small. Unlike modularity, that has no resolution to tune.
"""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from sktopic._models.contrast.clusters import Floats, Labels, indicators
from sktopic._utils.compiled import kernel

_N_ROUNDS, _MOST_SWEEPS = 4, 30


def find_communities(graph: sparse.csr_array, seed: int) -> Labels:
    """Return each node's community, given symmetric weights."""
    rng, labels = np.random.default_rng(seed), np.arange(graph.shape[0])
    graph = graph.astype(np.float64) / graph.sum()

    def improve(links: sparse.csr_array, start: Labels) -> Labels:
        arrays = links.indptr.astype(np.intp), links.indices.astype(np.intp), links.data
        moved = _move_nodes(*arrays, start.copy(), rng.permutation(len(start)))
        return np.unique(moved, return_inverse=True)[1]

    # As in the Louvain method, single nodes move, and then whole communities.
    for _ in range(_N_ROUNDS):
        labels = improve(graph, labels)
        members = indicators(labels, labels.max() + 1)
        joined = sparse.csr_array(members @ graph @ members.T)
        labels = improve(joined, np.arange(joined.shape[0]))[labels]
    return labels


@kernel()
def _plogp(p: float) -> float:
    return p * np.log(p) if p > 1e-15 else 0.0


@kernel()
def _cost(exits: float, visits: float) -> float:
    """Return a community's own terms of the map equation."""
    return _plogp(exits + visits) - 2 * _plogp(exits)


@kernel()
def _move_nodes(
    bounds: NDArray[np.intp],
    neighbours: NDArray[np.intp],
    weights: Floats,
    labels: Labels,
    order: NDArray[np.intp],
) -> Labels:
    """Move each node to the neighbours' community that shortens the code the most."""
    n = len(labels)
    flow, outflow, visits, exits = np.zeros(n), np.zeros(n), np.zeros(n), np.zeros(n)
    for i in range(n):
        for j in range(bounds[i], bounds[i + 1]):
            flow[i] += weights[j]
            outflow[i] += weights[j] * (neighbours[j] != i)
            exits[labels[i]] += weights[j] * (labels[neighbours[j]] != labels[i])
        visits[labels[i]] += flow[i]

    total, links = exits.sum(), np.zeros(n)
    for _ in range(_MOST_SWEEPS):
        has_moved = False
        for i in order:
            own = labels[i]
            for j in range(bounds[i], bounds[i + 1]):
                links[labels[neighbours[j]]] += weights[j] * (neighbours[j] != i)
            # How the exits of a community change if the node leaves it, or joins it.
            leaving = 2 * links[own] - outflow[i]
            saved = _plogp(total) + _cost(exits[own], visits[own])
            saved -= _cost(exits[own] + leaving, visits[own] - flow[i])
            best, best_gain, best_joining = own, 1e-12, 0.0
            for j in range(bounds[i], bounds[i + 1]):
                other = labels[neighbours[j]]
                if other != own and links[other] > 0:
                    joining = outflow[i] - 2 * links[other]
                    gain = saved + _cost(exits[other], visits[other])
                    gain -= _cost(exits[other] + joining, visits[other] + flow[i])
                    gain -= _plogp(total + leaving + joining)
                    if gain > best_gain:
                        best, best_gain, best_joining = other, gain, joining
                links[other] = 0
            if best != own:
                total += leaving + best_joining
                exits[own] += leaving
                exits[best] += best_joining
                visits[own] -= flow[i]
                visits[best] += flow[i]
                labels[i], has_moved = best, True
        if not has_moved:
            break
    return labels
