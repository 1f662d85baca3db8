"""What a decoder says of a batch's words, and how far that is from the batch.

Each function has a plain form in torch, and takes the compiled one where it can.
"""

from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.autograd import Function
from torch.nn import functional as F

from sktopic._nn.batch import Batch
from sktopic._nn.kernels import decoder as kernels

# Keeps the gradient of a distance finite where two reconstructions are equal.
_EPSILON = 1e-6


class Logits(NamedTuple):
    """Probabilities not yet computed: softmax(BN(values) + shift)."""

    values: Tensor
    shift: Tensor | None = None
    #: That of the batch norm. None means that there is no batch norm.
    eps: float | None = None


def as_probabilities(words: Tensor | Logits) -> Tensor:
    """Return a decoder's output as probabilities."""
    if not isinstance(words, Logits):
        return words
    values, shift, eps = words
    if _suits_kernels(values):
        return _Softmax.apply(*words, _no_documents(len(values)), 0.0)[0]
    if eps is not None:
        values = F.batch_norm(values, None, None, training=True, eps=eps)
    return (values if shift is None else values + shift).softmax(dim=1)


def reconstruct(
    words: Tensor | Logits, batch: Batch, smoothing: float
) -> tuple[Tensor, Tensor]:
    """Return the probabilities, and the negative log-likelihood per document."""
    if isinstance(words, Logits) and _suits_kernels(words.values):
        return _Softmax.apply(*words, batch.as_arrays(), smoothing)
    probabilities = as_probabilities(words)
    likelihoods = (batch.pick(probabilities) + smoothing).log()
    return probabilities, -(batch.values @ likelihoods) / len(batch)


def triplet_loss(
    anchors: Tensor, batch: Batch, negatives: Tensor, margin: float
) -> Tensor:
    """Return the mean hinge on each anchor's distances to document and negative."""
    if _suits_kernels(anchors):
        return _Triplet.apply(anchors, negatives, batch.as_arrays(), float(margin))
    return F.triplet_margin_loss(
        anchors, batch.to_dense(), negatives, margin, eps=_EPSILON
    )


def _suits_kernels(tensor: Tensor) -> bool:
    return tensor.is_cpu and tensor.dtype == torch.float32


def _no_documents(n_rows: int) -> kernels.Rows:
    bounds = np.zeros(n_rows + 1, np.int64)
    return bounds, bounds[:0], np.empty(0, np.float32)


def _array(tensor: Tensor) -> kernels.Floats:
    return tensor.contiguous().numpy()


class _Softmax(Function):
    """Batch norm, softmax and the reconstruction loss."""

    @staticmethod
    def forward(
        ctx: Any,
        values: Tensor,
        shift: Tensor | None,
        eps: float | None,
        documents: kernels.Rows,
        smoothing: float,
    ) -> tuple[Tensor, Tensor]:
        logits = _array(values)
        if eps is None:
            ctx.moments = None
            factors, offsets = np.ones_like(logits[0]), np.zeros_like(logits[0])
        else:
            means, factors = ctx.moments = kernels.column_moments(logits, eps)
            offsets = -means * factors
        if shift is not None:
            offsets += _array(shift)
        probabilities = values.new_empty(values.shape)
        kernels.softmax(logits, factors, offsets, probabilities.numpy())
        loss = kernels.log_loss(probabilities.numpy(), documents, smoothing)
        ctx.documents, ctx.smoothing = documents, smoothing
        ctx.save_for_backward(values if ctx.moments else None, probabilities)
        ctx.set_materialize_grads(False)
        return probabilities, values.new_full((), loss / len(values))

    @staticmethod
    def backward(ctx: Any, upstream: Tensor | None, weight: Tensor | None) -> Any:
        values, probabilities = ctx.saved_tensors
        gradient, at_shift = torch.empty_like(probabilities), None
        kernels.softmax_gradient(
            _array(probabilities),
            None if upstream is None else _array(upstream),
            ctx.documents,
            ctx.smoothing,
            0.0 if weight is None else weight.item() / len(gradient),
            gradient.numpy(),
        )
        if ctx.moments:
            sums = kernels.pass_through_norm(
                gradient.numpy(), _array(values), *ctx.moments
            )
            at_shift = torch.from_numpy(sums) if ctx.needs_input_grad[1] else None
        elif ctx.needs_input_grad[1]:
            at_shift = gradient.sum(dim=0)
        return gradient, at_shift, None, None, None


class _Triplet(Function):
    """The triplet loss, without a dense copy of the documents."""

    @staticmethod
    def forward(
        ctx: Any,
        anchors: Tensor,
        negatives: Tensor,
        documents: kernels.Rows,
        margin: float,
    ) -> Tensor:
        ctx.documents = documents
        ctx.save_for_backward(anchors, negatives)
        near, far = distances = kernels.distances(
            _array(anchors), documents, _array(negatives), _EPSILON
        )
        hinges = np.maximum(near - far + margin, 0)
        ctx.slopes = (hinges > 0) / np.maximum(distances, _EPSILON)
        ctx.slopes[1] *= -1
        return anchors.new_full((), hinges.sum().item() / len(hinges))

    @staticmethod
    def backward(ctx: Any, weight: Tensor) -> Any:
        anchors, negatives = ctx.saved_tensors
        gradients = [anchors.new_empty(anchors.shape) for _ in range(2)]
        kernels.distance_gradients(
            _array(anchors),
            ctx.documents,
            _array(negatives),
            _EPSILON,
            ctx.slopes * (weight.item() / len(anchors)),
            *(gradient.numpy() for gradient in gradients),
        )
        return *gradients, None, None
