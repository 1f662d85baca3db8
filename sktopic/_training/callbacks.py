"""The skorch callbacks of every net. They take their settings from the net."""

import math
from typing import Any, Self

from sklearn.exceptions import ConvergenceWarning
from skorch.callbacks import Callback
from torch.nn.functional import hardshrink
from tqdm import tqdm

from sktopic._utils.doubts import doubt

_WARM_UP = 0.2
# Far below Adam's epsilon, and yet a product of two such numbers is normal.
_TINY = 1e-15
_TINY_MOMENTS = {"exp_avg": _TINY, "exp_avg_sq": _TINY**2}
# From below those limits, Adam needs more updates than this to reach subnormals.
_FLUSH_INTERVAL = 100
# A loss has exploded at this multiple of the untrained module's. The mean over a few
# documents varies more, and has a limit of its own.
_EXPLOSION, _EXPLOSION_OF_FEW, _FEW = 2, 10, 30


def one_cycle(progress: float) -> float:
    """Return the share of the peak rate: a linear rise, then a cosine fall."""
    if progress < _WARM_UP:
        return progress / _WARM_UP
    return (1 + math.cos(math.pi * (progress - _WARM_UP) / (1 - _WARM_UP))) / 2


class OneCycle(Callback):
    """Set the rate of each update, if the net has ``one_cycle``."""

    def on_batch_begin(
        self, net: Any, batch: Any = None, training: bool = False, **kwargs: Any
    ) -> None:
        """Set the rate."""
        if training and net.one_cycle:
            net.set_rate(net.lr * one_cycle(net.run_.midpoint))


class FlushUnderflow(Callback):
    """Zero the weights and moments that have all but vanished.

    Those of a dead unit shrink into subnormal numbers, on which an Intel CPU is many
    times slower. ``torch.set_flush_denormal`` would miss other threads, and change the
    caller's.
    """

    def on_batch_end(
        self, net: Any, batch: Any = None, training: bool = False, **kwargs: Any
    ) -> None:
        """Flush after every few updates."""
        if not training or (net.run_.step.number + 1) % _FLUSH_INTERVAL:
            return
        for optimizer in net.get_optimizers().values():
            for weight, state in optimizer.state.items():
                weight.detach().copy_(hardshrink(weight.detach(), _TINY))
                for name in _TINY_MOMENTS.keys() & state.keys():
                    state[name].copy_(hardshrink(state[name], _TINY_MOMENTS[name]))


class CatchDivergence(Callback):
    """Raise if training overflows, and warn if the loss explodes short of that."""

    def initialize(self) -> Self:
        """Forget the first batch."""
        #: Its loss, and the mean length of its documents.
        self.first_: Any = None
        return self

    def on_train_begin(self, net: Any, **kwargs: Any) -> None:
        """Allow one warning in a run."""
        self.has_warned_ = False

    def on_batch_end(
        self, net: Any, batch: Any = None, training: bool = False, **kwargs: Any
    ) -> None:
        """Note the first loss: by the end of an epoch, it may have exploded."""
        if self.first_ is None:
            documents, _ = batch
            length = documents.values.sum().item() / len(documents)
            self.first_ = kwargs["loss"].item(), length

    def on_epoch_end(self, net: Any, dataset_train: Any = None, **kwargs: Any) -> None:
        """Check the epoch's loss, and the weights."""
        row, tensors = net.history[-1], net.module_.state_dict().values()
        if not (
            math.isfinite(row["train_loss"])
            and all(t.isfinite().all() for t in tensors)
        ):
            raise ValueError(
                f"Training diverged in epoch {row['epoch']}: the loss or the weights "
                f"are no longer finite. {net.remedy()}"
            )
        first, length = self.first_
        loss = sum(row.get(f"train_{term}", 0) for term in net.falling_terms)
        limit = first * (_EXPLOSION_OF_FEW if len(dataset_train) < _FEW else _EXPLOSION)
        if self.has_warned_ or not loss > limit > 0:
            return
        # Longer documents than the first batch's rightly have a higher loss.
        matrix = dataset_train.X.matrix
        if loss > limit * matrix.sum() / matrix.shape[0] / length:
            self.has_warned_ = True
            drift = " If the documents have changed in kind, call fit." * net.streaming
            doubt(
                f"The loss exploded, from {first:.3g} at the start to {loss:.3g} in "
                f"epoch {row['epoch']}, so the topics may be poor. {net.remedy()}"
                + drift,
                ConvergenceWarning,
                stacklevel=2,
                shared="The training went astray, so the topics may be poor.",
            )


class StopAtBest(Callback):
    """Stop ``net.patience`` epochs after the lowest held-out loss, and restore it."""

    def on_epoch_end(self, net: Any, dataset_valid: Any = None, **kwargs: Any) -> None:
        """Keep the best state, or stop."""
        if dataset_valid is None:
            return
        if net.history[-1, "valid_loss_best"]:
            net.run_.best = net.get_state()
        net.run_.stopped = not any(net.history[-net.patience :, "valid_loss_best"])

    def on_train_end(self, net: Any, **kwargs: Any) -> None:
        """Restore the best state."""
        if net.run_.best:
            net.set_state(net.run_.best)


class ShowProgress(Callback):
    """Show a bar of the epochs, if the net is ``verbose``."""

    def on_train_begin(self, net: Any, **kwargs: Any) -> None:
        """Open the bar."""
        run = net.run_
        if net.verbose:
            bar = tqdm(initial=run.epochs_done, total=run.n_epochs, unit="epoch")
            run.bar = run.resources.enter_context(bar)

    def on_epoch_end(self, net: Any, **kwargs: Any) -> None:
        """Advance the bar."""
        if (bar := net.run_.bar) is not None:
            bar.set_postfix(loss=f"{net.history[-1, 'train_loss']:.2f}", refresh=False)
            bar.update()
