"""What CombinedTM and ZeroShotTM share: ProdLDA, fed with sentence embeddings."""

from dataclasses import dataclass
from typing import Any, ClassVar

from sktopic._data.corpus import Corpus
from sktopic._models.autoencoders.avitm import BaseAVITM
from sktopic._models.with_embeddings import BaseEmbeddingModel
from sktopic._nn.module import start_decoder
from sktopic._topics.starts import cluster_log_lift
from sktopic._training.plan import Plan
from sktopic._utils.constraints import StrOptions


@dataclass(kw_only=True, eq=False, repr=False)
class BaseContextualModel(BaseAVITM, BaseEmbeddingModel):
    """ProdLDA whose first layer reads a frozen embedding of the document."""

    standardize_embeddings: bool = True

    _parameter_docs = """
    init : {"auto", "nmf", "kmeans", "random"}
        How the topics start. "auto" is "nmf", unless there are fewer documents or
        words than topics. "kmeans" starts from clusters of the embeddings, which gives
        mixtures that classify better, and less coherent words.
    standardize_embeddings : bool
        Whether embeddings are centred and brought to a common scale.
    """
    _published: ClassVar[dict[str, Any]] = {
        "embedding_model": "sentence-transformers/paraphrase-distilroberta-base-v2",
        "long_documents": "truncate",
        "standardize_embeddings": False,
    }
    _constraints: ClassVar[dict[str, Any]] = {
        "init": [StrOptions({"auto", "nmf", "kmeans", "random"})],
        "standardize_embeddings": ["boolean"],
    }

    def _start(self, module: Any, corpus: Corpus, target: Corpus, plan: Plan) -> None:
        vectors = corpus.side["embeddings"]
        if self.standardize_embeddings:
            module.encoder.hidden[0].embeddings.standardize(vectors)
        if plan.init != "kmeans":
            return super()._start(module, corpus, target, plan)
        n_topics, seed = self.n_components, plan.seeds.start
        log_lift = cluster_log_lift(corpus.matrix, vectors, n_topics, seed)
        start_decoder(module.decoder, log_lift, target)
