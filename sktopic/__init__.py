"""Neural topic models that are scikit-learn estimators."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from sktopic import datasets, inspection, metrics, model_selection, plotting
    from sktopic._corpus.vectorizer import TopicVectorizer
    from sktopic._distributed import fit_distributed
    from sktopic._models.atm import ATM
    from sktopic._models.bat import BAT
    from sktopic._models.clntm import CLNTM
    from sktopic._models.combined_tm import CombinedTM
    from sktopic._models.etm import ETM
    from sktopic._models.gsm import GSM
    from sktopic._models.neural_lda import NeuralLDA
    from sktopic._models.nqtm import NQTM
    from sktopic._models.ntm import NTM
    from sktopic._models.prod_lda import ProdLDA
    from sktopic._models.scholar import SCHOLAR
    from sktopic._models.scholar_classifier import SCHOLARClassifier
    from sktopic._models.tomcat import ToMCAT
    from sktopic._models.tomcat_classifier import ToMCATClassifier
    from sktopic._models.topic_vec import TopicVec
    from sktopic._models.zero_shot_tm import ZeroShotTM
    from sktopic._persistence.saving import load, save

__version__ = "0.1.0"

__all__ = [
    "ATM",
    "BAT",
    "CLNTM",
    "ETM",
    "GSM",
    "NQTM",
    "NTM",
    "SCHOLAR",
    "CombinedTM",
    "NeuralLDA",
    "ProdLDA",
    "SCHOLARClassifier",
    "ToMCAT",
    "ToMCATClassifier",
    "TopicVec",
    "TopicVectorizer",
    "ZeroShotTM",
    "datasets",
    "fit_distributed",
    "inspection",
    "load",
    "metrics",
    "model_selection",
    "plotting",
    "save",
]

# Imported on first use, so that metrics and data sets do not wait for torch.
_CLASS_MODULES = {
    "ATM": "_models.atm",
    "BAT": "_models.bat",
    "CLNTM": "_models.clntm",
    "CombinedTM": "_models.combined_tm",
    "ETM": "_models.etm",
    "GSM": "_models.gsm",
    "NQTM": "_models.nqtm",
    "NTM": "_models.ntm",
    "NeuralLDA": "_models.neural_lda",
    "ProdLDA": "_models.prod_lda",
    "SCHOLAR": "_models.scholar",
    "SCHOLARClassifier": "_models.scholar_classifier",
    "ZeroShotTM": "_models.zero_shot_tm",
    "ToMCAT": "_models.tomcat",
    "ToMCATClassifier": "_models.tomcat_classifier",
    "TopicVec": "_models.topic_vec",
    "TopicVectorizer": "_corpus.vectorizer",
}
_FUNCTION_MODULES = {
    "fit_distributed": "_distributed",
    "load": "_persistence.saving",
    "save": "_persistence.saving",
}


def __getattr__(name: str) -> Any:
    if module := (_CLASS_MODULES | _FUNCTION_MODULES).get(name):
        return getattr(import_module(f"sktopic.{module}"), name)
    if name in __all__:
        return import_module(f"sktopic.{name}")
    raise AttributeError(f"module 'sktopic' has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
