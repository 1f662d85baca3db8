"""``sktopic fit`` and ``sktopic apply``."""

from argparse import Namespace
from contextlib import suppress

import pandas as pd

from sktopic import inspection
from sktopic._cli.imports import importing
from sktopic._cli.messages import tell
from sktopic._cli.models import build_model, load_model, save_model, tell_of_choices
from sktopic._cli.outputs import write_documents, write_report, write_topics
from sktopic._cli.reading import read_comparisons, read_texts
from sktopic._cli.results import DOCUMENTS, MODEL_FILE, REPORT, RESULTS, writing
from sktopic._cli.summary import print_topics, tell_of_masks
from sktopic.inspection._analysis.analysis import NoKnownWordError
from sktopic.inspection._analysis.shareable import Shareable
from sktopic.inspection._analysis.topics import N_TOP_WORDS
from sktopic.inspection._views.tables import describe_documents, describe_topics


def fit(options: Namespace) -> None:
    """Read a table, fit a model, analyse the texts by it, and write the results."""
    with writing(options.out, RESULTS, options.input, force=options.force) as draft:
        table, texts, text_columns = read_texts(options, options.text)
        comparisons = read_comparisons(options, table)

        with importing():  # The model brings torch.
            model = build_model(options, texts)
        tell("Finding topics ...")
        reading = model._fit_reading(texts)
        tell_of_choices(model)

        analysis = Shareable(model, texts, reading=reading, mask=options.mask)
        topics = describe_topics(analysis, N_TOP_WORDS)
        documents = describe_documents(analysis)
        tell_of_masks(analysis)

        write_report(analysis, topics, comparisons, options, draft)
        write_topics(topics, draft)
        write_documents(table, documents, draft)
        save_model(model, draft, text_columns, topics["name"])
    print_topics(topics["name"], documents, topics["words"])
    print(f"Open {options.out / REPORT} in a browser. The tables are beside it.")


def apply(options: Namespace) -> None:
    """Write the topics of new documents, by an earlier model."""
    if (options.out / MODEL_FILE).exists():
        raise ValueError(f"{options.out} holds a fit's results. Choose another --out.")
    with writing(options.out, [DOCUMENTS], options.input, force=options.force) as draft:
        with importing():
            model, fitted_columns, names = load_model(options.fitted, options.device)
        table, texts, _ = read_texts(options, options.text or fitted_columns)
        tell("Reading their topics ...")
        documents = _new_documents(inspection.EditedTopics(model, names=names), texts)
        write_documents(table, documents, draft)
    # A model that was saved from Python has no fixed names.
    found = documents.groupby("topic")["name"].first().to_dict()
    print_topics(pd.Series(names or found, dtype=object), documents)
    print(f"Each document's topics are in {options.out / DOCUMENTS}.")


def _new_documents(named: inspection.EditedTopics, texts: pd.Series) -> pd.DataFrame:
    """Return ``document_table``, also for a batch in which the model knows no word."""
    with suppress(NoKnownWordError):
        return inspection.document_table(named, texts)
    tell("Note: The model knows no word of these documents. Check --text.")
    sample = inspection.document_table(
        named, [" ".join(inspection.top_words(named)[0])]
    )
    return sample.reindex(texts.index).assign(n_words=0, assigned=False)
