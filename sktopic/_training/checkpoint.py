"""What a fit leaves on disk after each epoch, so that it can resume."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any
from uuid import uuid4

import joblib
from filelock import FileLock, Timeout
from skorch.callbacks import Callback
from skorch.history import History

from sktopic import __version__
from sktopic._data.corpus import Corpus
from sktopic._training.plan import Seeds
from sktopic._utils import container
from sktopic._utils.values import Codec

# These change nothing, or only what the corpus shows already. Callbacks keep state,
# and so would never hash alike.
_IGNORED = {
    "checkpoint_dir",
    "device",
    "embedding_model",
    "memory",
    "net_callbacks",
    "vectorizer",
    "verbose",
    "word_vectors",
}


class CheckpointFile:
    """The file of one fit, with the seeds and the state that it held at first."""

    def __init__(self, file: Path, seeds: Seeds) -> None:
        self.file, self.seeds, self.state = file, seeds, None
        if file.exists():
            with container.reporting_damage(file):
                _, tree, arrays = container.read(file, "checkpoint")
                first_seeds, self.state = Codec(arrays=arrays).decode(tree)
            # The first attempt's seeds hold, also without a random_state.
            self.seeds = Seeds(*first_seeds)


class Resume(Callback):
    """Take up where a checkpoint left off. It comes before all other callbacks."""

    def __init__(self, checkpoint: CheckpointFile) -> None:
        self.checkpoint = checkpoint

    def on_train_begin(self, net: Any, **kwargs: Any) -> None:
        """Restore the net and its run."""
        state, self.checkpoint.state = self.checkpoint.state, None
        if state:
            net.set_state(state["net"])
            net.run_.set_state(state["run"])
            net.history = History(state["history"])


class WriteCheckpoint(Callback):
    """Write a checkpoint. It comes last, since other callbacks change the net."""

    def __init__(self, checkpoint: CheckpointFile) -> None:
        self.checkpoint = checkpoint

    def on_epoch_end(self, net: Any, **kwargs: Any) -> None:
        """Replace the file."""
        state = {
            "net": net.get_state(),
            "run": net.run_.get_state(),
            "history": list(net.history),
        }
        codec = Codec()
        tree = codec.encode([list(self.checkpoint.seeds), state])
        container.write(self.checkpoint.file, "checkpoint", tree, codec.arrays)


@contextmanager
def open_checkpoint(
    model: Any, corpus: Corpus, seeds: Seeds
) -> Iterator[CheckpointFile]:
    """Yield what an interrupted fit of these parameters and data left, or a new file.

    The file is deleted if the block succeeds.
    """
    params = model.get_params(deep=False)
    settings = {name: params[name] for name in params.keys() - _IGNORED}
    key = joblib.hash([__version__, model.device_, settings, corpus])
    folder = Path(model.checkpoint_dir).expanduser()
    folder.mkdir(parents=True, exist_ok=True)
    prefix = f"{type(model).__name__}-{key}"
    found = sorted(folder.glob(f"{prefix}-*.checkpoint"))
    for file in [*found, folder / f"{prefix}-{uuid4().hex[:8]}.checkpoint"]:
        # A fit that is still running holds its lock, and keeps its file to itself.
        lock = FileLock(file.with_suffix(".lock"), blocking=False)
        with suppress(Timeout):
            lock.acquire()
            break
    try:
        yield CheckpointFile(file, seeds)
        file.unlink(missing_ok=True)
    finally:
        lock.release()
        with suppress(OSError):
            file.with_suffix(".lock").unlink()
