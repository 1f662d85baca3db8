"""What a fit leaves on disk after each epoch, so that it can resume."""

from pathlib import Path
from typing import Any

import joblib

from sktopic import __version__
from sktopic._corpus.corpus import Corpus
from sktopic._corpus.word_vectors import align_word_vectors
from sktopic._persistence import container
from sktopic._persistence.values import Codec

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
}


class Checkpoint:
    """A file that only a fit with the same parameters and data will find."""

    def __init__(self, model: Any, corpus: Corpus, seeds: list[int]) -> None:
        params = model.get_params(deep=False)
        settings = {name: params[name] for name in params.keys() - _IGNORED}
        if (source := params.get("word_vectors")) is not None:
            # A file can change, and gensim's and torch's objects never hash alike.
            aligned = align_word_vectors(source, model._words(), corpus.n_words, 0)
            settings["word_vectors"] = aligned
        key = joblib.hash([__version__, model.device_, settings, corpus])
        folder = Path(model.checkpoint_dir).expanduser()
        folder.mkdir(parents=True, exist_ok=True)
        self.file = folder / f"{type(model).__name__}-{key}.checkpoint"
        # The first attempt's seeds hold, also without a random_state.
        found: Any = self._read() if self.file.exists() else (seeds, None)
        self.seeds, self.state = found

    def write(self, state: dict[str, Any]) -> None:
        """Replace the file."""
        codec = Codec()
        tree = codec.encode([self.seeds, state])
        container.write(self.file, "checkpoint", tree, codec.arrays)

    def remove(self) -> None:
        """Delete the file of a fit that has ended."""
        self.file.unlink(missing_ok=True)

    def _read(self) -> Any:
        with container.reporting_damage(self.file):
            tree, arrays = container.read(self.file, "checkpoint")
            return Codec(arrays=arrays).decode(tree)
