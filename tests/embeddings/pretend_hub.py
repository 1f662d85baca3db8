"""A Hub, its cache and sentence-transformers, without a network or a transformer."""

import shutil
import sys
from collections import deque
from contextlib import nullcontext
from types import SimpleNamespace

import huggingface_hub.constants
from huggingface_hub.utils import httpx

from sktopic._embeddings import cache, sentence_encoder
from tests.helpers import Hasher

FIRST, SECOND = "1" * 40, "2" * 40


class PretendHub:
    """Every name has two revisions, which embed differently."""

    def __init__(self, patch, folder):
        self.folder, self.latest, self.loads, self.n_requests = folder, FIRST, [], 0
        self.is_online, self.breaks_off = True, False
        patch.setattr(huggingface_hub.constants, "HF_HUB_CACHE", str(folder))
        patch.setattr(huggingface_hub.HfApi, "repo_info", self._info)
        patch.setattr(huggingface_hub, "model_info", self._info)
        library = SimpleNamespace(SentenceTransformer=self._load, __version__="6.0")
        patch.setitem(sys.modules, "sentence_transformers", library)
        patch.setattr(sentence_encoder, "_progress_bars", lambda **_: nullcontext())
        patch.setattr(cache, "_models", deque())

    def new_process(self):
        cache._models.clear()

    def new_machine(self):
        self.new_process()
        shutil.rmtree(self.folder)

    def _info(self, *args, **kwargs):
        self.n_requests += 1
        if not self.is_online:
            raise ConnectionError("No route to the Hub")
        return SimpleNamespace(sha=self.latest)

    def _load(self, name, *, revision, local_files_only, **kwargs):
        self.loads.append(SimpleNamespace(name=name, local_files_only=local_files_only))
        revision = revision or self.latest
        repository = self.folder / f"models--{name.replace('/', '--')}"
        weights = repository / "snapshots" / revision / "model.safetensors"
        if not weights.exists() and local_files_only:
            raise OSError("The weights are missing")
        if not weights.exists() and self.breaks_off:
            raise httpx.ReadError("Connection reset")
        weights.parent.mkdir(parents=True, exist_ok=True)
        weights.touch()
        sign = 1 if revision == FIRST else -1
        return SimpleNamespace(
            encode=lambda texts: sign * Hasher().encode(texts),
            max_seq_length=float("inf"),
        )
