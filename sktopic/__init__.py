"""Neural topic models that are scikit-learn estimators."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from sktopic import datasets, inspection, metrics, model_selection, plotting
    from sktopic._models.adversarial.atm import ATM
    from sktopic._models.adversarial.bat import BAT
    from sktopic._models.adversarial.tomcat import ToMCAT
    from sktopic._models.adversarial.tomcat_classifier import ToMCATClassifier
    from sktopic._models.autoencoders.clntm import CLNTM
    from sktopic._models.autoencoders.combined_tm import CombinedTM
    from sktopic._models.autoencoders.etm import ETM
    from sktopic._models.autoencoders.gsm import GSM
    from sktopic._models.autoencoders.neural_lda import NeuralLDA
    from sktopic._models.autoencoders.nqtm import NQTM
    from sktopic._models.autoencoders.prod_lda import ProdLDA
    from sktopic._models.autoencoders.scholar import SCHOLAR
    from sktopic._models.autoencoders.scholar_classifier import SCHOLARClassifier
    from sktopic._models.autoencoders.zero_shot_tm import ZeroShotTM
    from sktopic._models.contrast.classifier import ContrastTMClassifier
    from sktopic._models.contrast.contrast_tm import ContrastTM
    from sktopic._models.distributed import fit_distributed
    from sktopic._models.matching.ntm import NTM
    from sktopic._models.matching.topic_vec import TopicVec
    from sktopic._models.passages import Passages
    from sktopic._persistence.saving import load, save
    from sktopic._text.vectorizer import TopicVectorizer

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
    "ContrastTM",
    "ContrastTMClassifier",
    "NeuralLDA",
    "Passages",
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
    "ATM": "_models.adversarial.atm",
    "BAT": "_models.adversarial.bat",
    "CLNTM": "_models.autoencoders.clntm",
    "CombinedTM": "_models.autoencoders.combined_tm",
    "ContrastTM": "_models.contrast.contrast_tm",
    "ContrastTMClassifier": "_models.contrast.classifier",
    "ETM": "_models.autoencoders.etm",
    "GSM": "_models.autoencoders.gsm",
    "NQTM": "_models.autoencoders.nqtm",
    "NTM": "_models.matching.ntm",
    "NeuralLDA": "_models.autoencoders.neural_lda",
    "Passages": "_models.passages",
    "ProdLDA": "_models.autoencoders.prod_lda",
    "SCHOLAR": "_models.autoencoders.scholar",
    "SCHOLARClassifier": "_models.autoencoders.scholar_classifier",
    "ZeroShotTM": "_models.autoencoders.zero_shot_tm",
    "ToMCAT": "_models.adversarial.tomcat",
    "ToMCATClassifier": "_models.adversarial.tomcat_classifier",
    "TopicVec": "_models.matching.topic_vec",
    "TopicVectorizer": "_text.vectorizer",
}
_FUNCTION_MODULES = {
    "fit_distributed": "_models.distributed",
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
