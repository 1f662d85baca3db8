"""A generator of documents, an encoder and their critics."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise
from typing import Any, Literal, Self

import numpy as np
import torch
from torch import Generator, Tensor, nn
from torch.nn import functional as F

from sktopic._nn.batch import Batch
from sktopic._nn.kernels.sparse_product import sparse_product
from sktopic._nn.layers import BATCH_NORM_MOMENTUM, BatchNorm, Linear
from sktopic._nn.module import Decoder, ForwardPass, Step, TopicModule

_SLOPE = 0.1
_N_START_MIXTURES = 2048

#: Where batch norm stands in a layer, relative to the activation.
Norm = Literal["before", "after"] | None
#: What a critic judges: mixtures, documents, or both side by side.
Sample = tuple[Tensor | Batch, ...]


class Perceptron(nn.Module):
    """Layers with leaky ReLU and batch norm, and a linear output."""

    def __init__(self, sizes: Sequence[int], norm: Norm, generator: Generator) -> None:
        super().__init__()
        self.layers: Any = nn.ModuleList(Linear(*p, generator) for p in pairwise(sizes))
        self.norms: Any = nn.ModuleList(
            BatchNorm(size, scale=True, shift=True) for size in sizes[1:-1] if norm
        )
        self.norm = norm

    def forward(self, *parts: Tensor | Batch, track: bool = True) -> Tensor:
        """Map an input whose parts, dense or sparse, stand side by side."""
        return self.finish(self.begin(*parts), track=track)

    def set_momentum(self, momentum: float) -> None:
        """Set how fast the running statistics follow the batches."""
        for norm in self.norms:
            norm.momentum = momentum

    def begin(self, *parts: Tensor | Batch) -> Tensor:
        """Apply the first affine map."""
        first = self.layers[0]
        if len(parts) == 1:
            return first(parts[0])
        widths = [p.n_words if isinstance(p, Batch) else p.shape[1] for p in parts]
        products = (
            sparse_product(part, block) if isinstance(part, Batch) else part @ block
            for part, block in zip(parts, first.weight.split(widths), strict=True)
        )
        return sum(products, first.bias)

    def last_hidden(self, x: Tensor, *, track: bool = True) -> Tensor:
        """Return the output layer's input, from what ``begin`` gave."""
        for depth in range(len(self.layers) - 1):
            x = self.layers[depth](x) if depth else x
            if self.norm == "before":
                x = self.norms[depth](x, track=track)
            x = F.leaky_relu(x, _SLOPE)
            if self.norm == "after":
                x = self.norms[depth](x, track=track)
        return x

    def finish(self, x: Tensor, *, track: bool = True) -> Tensor:
        """Apply all but the first affine map."""
        return self.layers[-1](self.last_hidden(x, track=track))


class Critic(Perceptron):
    """Scores real samples above fake ones."""

    def distance(self, real: Sample, fake: Sample) -> Tensor:
        """Return the estimate of the Wasserstein distance."""
        return self(*real).mean() - self(*fake).mean()

    def distance_and_penalty(
        self, real: Sample, fake: Sample, generator: Generator
    ) -> tuple[Tensor, Tensor]:
        """Also return how far from 1 the slope is between real and fake samples.

        The first map is affine, so its outputs can be interpolated in place of its
        inputs, and the gradient's length follows from the Gram matrix of its weights.
        That needs no pass over documents times words.
        """
        from_real, from_fake = self.begin(*real), self.begin(*fake)
        shares = from_real.new_empty(len(from_real), 1).uniform_(generator=generator)
        between = from_fake.lerp(from_real, shares)
        scores = self.finish(between, track=False)
        (slopes,) = torch.autograd.grad(scores.sum(), between, create_graph=True)
        weight = self.layers[0].weight
        squares = (slopes @ (weight.T @ weight) * slopes).sum(dim=1)
        penalty = (squares.clamp(min=1e-12).sqrt() - 1).square().mean()
        return self.finish(from_real).mean() - self.finish(from_fake).mean(), penalty


class DocumentGenerator(Decoder):
    """Turn mixtures into word shares, and draw mixtures from their Dirichlet prior."""

    def __init__(
        self,
        sizes: Sequence[int],
        norm: Norm,
        concentration: float,
        generator: Generator,
    ) -> None:
        super().__init__()
        self.network = Perceptron(sizes, norm, generator)
        self.n_topics, self.concentration = sizes[0], concentration
        self.seed = generator.initial_seed()

    def draw_mixtures(self, n: int, *seeds: int) -> Tensor:
        """Return mixtures from the prior."""
        # torch's Dirichlet takes no generator.
        rng = np.random.default_rng([self.seed, *seeds])
        draws = rng.dirichlet(np.full(self.n_topics, self.concentration), n)
        # Denormal numbers would slow every product down.
        draws[draws < 1e-12] = 0
        weight = self.network.layers[0].weight
        return torch.from_numpy(draws).to(weight, non_blocking=True)

    def word_scores(self) -> Tensor:
        """Return the logits of each topic alone. Call it in evaluation mode."""
        weight = self.network.layers[0].weight
        eye = torch.eye(self.n_topics, device=weight.device, dtype=weight.dtype)
        return self.network(eye)

    @torch.no_grad()
    def start_from(self, log_lift: Tensor, log_frequencies: Tensor) -> None:
        """Fit the output layer to mix the given topics as LDA does."""
        topics = (log_lift + log_frequencies).softmax(dim=1).float()
        mixtures = self.draw_mixtures(_N_START_MIXTURES)
        self.network.set_momentum(1.0)  # The running statistics become this batch's.
        hidden = self.network.last_hidden(self.network.begin(mixtures))
        self.network.set_momentum(BATCH_NORM_MOMENTUM)
        logits = (mixtures @ topics).log()
        centred = hidden - hidden.mean(dim=0)
        weight = torch.linalg.pinv(centred, rtol=0.03) @ logits
        output = self.network.layers[-1]
        output.weight.mul_(0.1).add_(weight)
        output.bias.copy_(logits.mean(dim=0) - hidden.mean(dim=0) @ weight)

    def forward(self, mixtures: Tensor, *, track: bool = True) -> Tensor:
        """Return word shares."""
        return self.network(mixtures, track=track).softmax(dim=1)


@dataclass(frozen=True, eq=False)
class Round:
    """One batch of real documents, as many generated ones, and the mixtures of both."""

    documents: Batch
    fake_mixtures: Tensor
    fake_documents: Tensor
    #: The encoder's logits for the real documents and their softmax, if it exists.
    logits: Any = None
    mixtures: Any = None

    def detach(self) -> Self:
        """Return the round without gradients, for the critics' update."""
        tensors = {
            k: v.detach() for k, v in vars(self).items() if isinstance(v, Tensor)
        }
        return replace(self, **tensors)  # type: ignore[arg-type]


class AdversarialModule(TopicModule):
    """A generator and, usually, an encoder, which are trained to fool critics."""

    decoder: DocumentGenerator

    def __init__(
        self,
        decoder: DocumentGenerator,
        encoder: Perceptron | None,
        critics: dict[str, Critic],
    ) -> None:
        super().__init__()
        self.decoder = decoder
        self.encoder: Any = encoder
        self.critics: Any = nn.ModuleDict(critics)

    def forward(self, batch: Batch, step: Step) -> Round:
        """Generate as many documents as the batch has, and encode the real ones."""
        mixtures = self.decoder.draw_mixtures(len(batch), step.number + 1)
        logits = () if self.encoder is None else (self.encoder(batch),)
        encoded = (*logits, *(values.softmax(dim=1) for values in logits))
        return Round(batch, mixtures, self.decoder(mixtures), *encoded)

    @abstractmethod
    def samples(self, round: Round) -> dict[str, tuple[Sample, Sample]]:
        """Return the real and the fake sample for each critic."""

    def distances(self, round: Round) -> dict[str, Tensor]:
        """Return each critic's estimate of the distance between real and fake."""
        samples = self.samples(round).items()
        return {name: self.critics[name].distance(*pair) for name, pair in samples}

    def generator_losses(self, round: Round) -> dict[str, Tensor]:
        """Return the terms that the generator and the encoder minimise."""
        return self.distances(round)

    def autoencode(self, round: Round) -> ForwardPass:
        """Return the generator's reconstruction of the real documents."""
        decode = partial(self.decoder, track=False)
        return ForwardPass(
            losses={},
            latent=round.logits,
            logits=round.logits,
            topics=None,
            reconstruction=decode(round.mixtures),
            encode=partial(self.encoder, track=False),
            decode=decode,
            decoder=self.decoder,
        )

    def mixtures(self, batch: Batch) -> Tensor:
        """Return the encoder's mixtures."""
        return self.encoder(batch).softmax(dim=1)


def pull(loss: Tensor, output: Tensor) -> Tensor:
    """Return the length of the loss's gradient at a network's output."""
    return torch.autograd.grad(loss, output, retain_graph=True)[0].norm()


def balanced(loss: Tensor, output: Tensor, length: Tensor) -> Tensor:
    """Scale a loss so that its gradient at ``output`` has the given length."""
    return loss * (length / (pull(loss, output) + 1e-12))
