"""Build the model that the options ask for, and keep what ``apply`` needs with it."""

import sys
from argparse import Namespace
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

import sktopic
from sktopic._cli.folder.codebook import Theme
from sktopic._cli.messages import tell
from sktopic._cli.questions import Questions
from sktopic._cli.results import MODEL_FILE
from sktopic._cli.seeds import read_seeds
from sktopic._text.cutting import count_words
from sktopic._text.languages import describe
from sktopic._text.mail import without_mail
from sktopic._text.stop_words import language_codes

#: Documents are cut into passages if a quarter of them have more words than this.
_LONG = 400
_SAMPLE = 2000


def build_model(options: Namespace, texts: pd.Series) -> Any:
    """Return the unfitted model."""
    language = _language(options.language)
    seeds = options.seeds and read_seeds(options.seeds)

    model = getattr(sktopic, options.model)(
        vectorizer=sktopic.TopicVectorizer(language=language),
        device=options.device,
        verbose=sys.stderr.isatty(),
        random_state=0,
    )
    if isinstance(options.topics, int) or options.model == "ContrastTM":
        model.set_params(n_components=options.topics)
    else:
        tell(f"{options.model} finds {model.n_components} topics without --topics.")
    if seeds:
        if "seed_topics" not in model.get_params():
            raise ValueError(f"{options.model} takes no --seeds. Leave --model out.")
        model.set_params(seed_topics=seeds)
    model.set_params(**_encoder_params(options, model))

    if not texts.str.contains(r"[^\W\d]").any():
        raise ValueError(
            f"The column {texts.name!r} holds no words. Pass another --text."
        )
    filled = texts[texts.str.strip() != ""]
    if (n_different := filled.nunique()) == 1:
        raise ValueError("There is only one different text. Topics need many more.")
    sample = filled.sample(min(len(filled), _SAMPLE), random_state=0)
    lengths = np.array(list(map(count_words, without_mail(sample.tolist()))))
    n_units, units = n_different, "different texts"
    if np.quantile(lengths, 0.75) > _LONG:
        tell("The documents are long, so they are cut into passages.")
        model, units = sktopic.Passages(model), "passages or so"
        n_units = round(n_different * np.ceil(lengths / model.length).mean())
    if isinstance(options.topics, int) and options.topics > n_units:
        raise ValueError(
            f"--topics {options.topics} is more than there are {units} ({n_units:,}). "
            "Ask for far fewer, or leave --topics out."
        )
    return model


def _language(option: str) -> str | list[str] | None:
    """Return the vectorizer's parameter for the option, if its languages are known."""
    if option.lower() in ("auto", "none"):
        return "auto" if option.lower() == "auto" else None
    names = [name.strip() for name in option.split(",")]
    language_codes(names)
    return names


def _encoder_params(options: Namespace, model: Any) -> dict[str, Any]:
    """Return the parameters that the two options for the encoder stand for."""
    name, sample = options.embedding_model, options.embedding_sample
    words_alone = (name or "").lower() == "none"
    if "embedding_model" not in model.get_params():
        if sample or (name and not words_alone):
            option = "--embedding-sample" if sample else "--embedding-model"
            raise ValueError(f"{options.model} takes no {option}. Leave --model out.")
        return {}
    if words_alone:
        if options.model != "ContrastTM":
            raise ValueError(
                f"{options.model} needs an encoder. Leave --embedding-model or --model "
                "out."
            )
        if sample:
            raise ValueError("--embedding-sample needs an encoder. Leave it out.")
        return {"embedding_model": None}
    if options.model == "ContrastTM":
        sample = sample or "auto"
    return {
        "embedding_model": name or "auto",
        "embedding_sample": None if sample == "all" else sample,
        # Nothing is cut off, since no option could act on a warning of that.
        "long_documents": "chunk",
    }


def tell_of_choices(model: Any) -> None:
    """Say which languages a fit has found, and if its encoder read only a sample."""
    model = getattr(model, "estimator_", model)
    if model.vectorizer_.language == "auto":
        shares = model.vectorizer_._shares_
        label = "Languages" if len(shares) > 1 else "Language"
        tell(f"{label}: {describe(shares)}. If that is wrong, pass --language.")
    if getattr(model, "embedding_sample_", None):
        tell(
            "To save time, the encoder read a sample and taught a faster model. "
            "--embedding-sample all has it read every text."
        )


def can_learn(model: Any) -> bool:
    """Tell whether a model learns from corrections, and takes new themes."""
    return hasattr(getattr(model, "estimator_", model), "extend")


def save_model(
    model: Any, folder: Path, questions: Questions, themes: list[Theme]
) -> None:
    """Save the model with its columns and themes, so that it can be applied alone."""
    model.command = {"questions": questions, "themes": list(map(asdict, themes))}
    sktopic.save(model, folder / MODEL_FILE)


def load_model(path: Path, device: str) -> Any:
    """Return the model in a file, or in a folder of results."""
    file = path / MODEL_FILE if path.is_dir() else path
    if not file.is_file() or file.suffix in (".csv", ".tsv", ".gz", ".xlsx"):
        raise ValueError(
            f"{file} is no model. Name the folder that sktopic fit wrote, and then the "
            "new documents."
        )
    model = sktopic.load(file, device=device)
    if not hasattr(model, "components_"):
        raise ValueError(f"{file} holds no topic model. Name what sktopic fit wrote.")
    return model
