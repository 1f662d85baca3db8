"""Sharpen the space for fine themes, by the contrast of neighbouring texts."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import torch
from scipy import sparse
from sklearn.preprocessing import normalize
from torch import Tensor
from torch.nn import functional

from sktopic._models.contrast.clusters import Floats, Labels, centres_of, nearest
from sktopic._models.contrast.spelling import SpellingBasis
from sktopic._negative_sampling.halves import HalfNegatives

# The lengths of a text's words, embedding and spelling, with and without the last.
_LENGTHS = {True: (1.0, 4.5, 2.0), False: (1.0, 2.0)}
#: The length of those features beside what the layers make of them. They keep a theme
#: that comes later apart, which the layers have never seen.
_KEPT = 0.4
#: Their length for learning from codes, which may part what the layers have joined.
_KEPT_FOR_CODES = 1.5
_INPUTS, _HIDDEN, _OUTPUTS = 256, 256, 64
_N_STEPS, _N_PAIRS, _RATE = 250, 256, 3e-3


@dataclass(frozen=True, eq=False)
class Lens:
    """From a document's vector in the space, and its spelling, to a finer vector."""

    #: How many of the first entries of a vector come from its words.
    n_word_entries: int
    basis: SpellingBasis | None
    #: The weights of two layers, or none without negatives. They have no biases, so
    #: that a blank document stays at zero.
    layers: list[Floats]

    def features(self, places: Floats, spellings: sparse.csr_array | None) -> Floats:
        """Return the layers' input, at length 1."""
        parts = np.hsplit(places, [self.n_word_entries])
        if self.basis is not None:
            blank = np.zeros((len(places), len(self.basis.mean)), places.dtype)
            parts.append(blank if spellings is None else self.basis(spellings))
        lengths = _LENGTHS[self.basis is not None]
        pairs = zip(parts, lengths, strict=True)
        return normalize(np.hstack([n * normalize(p) for p, n in pairs if p.size]))

    def sharpen(self, features: Floats) -> Floats:
        """Return the layers' output, at length 1."""
        if not self.layers:
            return features
        first, second = (layer.astype(features.dtype) for layer in self.layers)
        return normalize(np.maximum(features @ first, 0) @ second)

    def join(self, features: Floats) -> Floats:
        """Return the features beside the layers' output, at length 1."""
        if not self.layers:
            return features
        return normalize(np.hstack([_KEPT * features, self.sharpen(features)]))

    def __call__(self, places: Floats, spellings: sparse.csr_array | None) -> Floats:
        """Return the finer vectors, at length 1."""
        return self.join(self.features(places, spellings))

    def for_codes(self, places: Floats) -> Floats:
        """Return the finer vectors with more weight on their features, at length 1."""
        if not self.layers:
            return places
        features, sharpened = np.hsplit(places, [len(self.layers[0])])
        return normalize(np.hstack([_KEPT_FOR_CODES / _KEPT * features, sharpened]))

    @classmethod
    def from_dict(cls, fields: dict[str, Any]) -> Self:
        """Undo ``dataclasses.asdict``."""
        basis = fields["basis"] and SpellingBasis(**fields["basis"])
        return cls(fields["n_word_entries"], basis, fields["layers"])


def main_axes(features: Floats) -> Floats:
    """Return the directions that hold most of the features, to spare work."""
    table = torch.from_numpy(features)
    return (
        torch.linalg.eigh((table.T @ table).double())[1][:, -_INPUTS:].float().numpy()
    )


def train_layers(
    inputs: Floats,
    neighbours: Labels,
    themes: Labels,
    strategy: HalfNegatives,
    betas: tuple[float, float],
    seed: int,
    device: Any,
) -> list[Floats]:
    """Learn to tell a text's neighbour from the texts of other ``themes``."""
    # numpy draws all samples, so that one seed gives the same on any device.
    rng = np.random.default_rng(seed)

    def placed(array: Any) -> Tensor:
        return torch.from_numpy(np.ascontiguousarray(array)).to(device)

    layers = [
        placed(rng.uniform(-1, 1, shape).astype(np.float32) / shape[0] ** 0.5)
        for shape in [(inputs.shape[1], _HIDDEN), (_HIDDEN, _OUTPUTS)]
    ]
    optimizer = torch.optim.Adam(
        [layer.requires_grad_() for layer in layers], betas=betas, fused=True
    )
    centres = centres_of(inputs, themes)
    top = placed(nearest(inputs, strategy.n_masked_topics, centres))
    n_pairs = min(_N_PAIRS, len(inputs))
    n_steps = min(_N_STEPS, len(inputs) // 4 + 20)
    anchors = rng.integers(len(inputs), size=(n_steps, n_pairs))
    partners = neighbours[
        anchors, rng.integers(neighbours.shape[1], size=anchors.shape)
    ]
    table = placed(inputs)
    for step, rows in enumerate(placed(np.hstack([anchors, partners]))):
        optimizer.param_groups[0]["lr"] = _RATE * min(1, 2 * (1 - step / n_steps))
        with torch.enable_grad():
            vectors = functional.normalize((table[rows] @ layers[0]).relu() @ layers[1])
            loss = strategy.neighbour_contrast(
                vectors.unflatten(0, (2, -1)), top[rows].unflatten(0, (2, -1))
            )
            for layer, gradient in zip(
                layers, torch.autograd.grad(loss, layers), strict=True
            ):
                layer.grad = gradient
        optimizer.step()
    return [layer.numpy(force=True) for layer in layers]
