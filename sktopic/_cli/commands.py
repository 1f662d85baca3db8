"""``sktopic fit`` and ``sktopic apply``."""

from argparse import Namespace
from contextlib import suppress
from typing import Any

from sktopic import inspection
from sktopic._cli.answers import Answers
from sktopic._cli.files.table import is_folder_of_texts
from sktopic._cli.findings import Named
from sktopic._cli.imports import importing
from sktopic._cli.messages import tell
from sktopic._cli.models import build_model, load_model, save_model, tell_of_choices
from sktopic._cli.outputs import write_documents, write_report, write_topics
from sktopic._cli.reading import read_answers, read_comparisons
from sktopic._cli.results import DOCUMENTS, MODEL_FILE, REPORT, RESULTS, writing
from sktopic._cli.summary import print_topics, tell_of_masks
from sktopic.inspection._analysis.analysis import NoKnownWordError
from sktopic.inspection._analysis.topics import N_TOP_WORDS
from sktopic.inspection._views.tables import describe_documents, describe_topics


def fit(options: Namespace) -> None:
    """Read a table, fit a model, analyse the texts by it, and write the results."""
    with writing(options.out, RESULTS, options.input, force=options.force) as draft:
        answers = read_answers(options)
        comparisons = read_comparisons(options, answers)

        with importing():  # The model brings torch.
            model = build_model(options, answers.texts)
        tell("Finding topics ...")
        reading = model._fit_reading(answers.texts)
        tell_of_choices(model)

        analysis = Named(model, answers.texts, reading=reading, mask=options.mask)
        topics = describe_topics(analysis, N_TOP_WORDS)
        documents = describe_documents(analysis)
        tell_of_masks(analysis)

        write_report(analysis, topics, comparisons, options, draft)
        write_topics(analysis, answers, topics, draft)
        write_documents(analysis, answers, documents, draft)
        # A folder's texts have no column that a later table could share.
        questions = [] if is_folder_of_texts(options.input) else answers.questions
        save_model(model, draft, questions, analysis.names)
    print_topics(analysis, answers, topics["words"])
    print(f"Open {options.out / REPORT} in a browser. The tables are beside it.")


def apply(options: Namespace) -> None:
    """Write the topics of new documents, by an earlier model."""
    if (options.out / MODEL_FILE).exists():
        raise ValueError(f"{options.out} holds a fit's results. Choose another --out.")
    with writing(options.out, [DOCUMENTS], options.input, force=options.force) as draft:
        with importing():
            model, questions, names = load_model(options.fitted, options.device)
        answers = read_answers(options, questions)
        tell("Reading their topics ...")
        analysis, answers = _analyse(
            inspection.EditedTopics(model, names=names), answers
        )
        write_documents(analysis, answers, describe_documents(analysis), draft)
    print_topics(analysis, answers)
    print(f"Each document's topics are in {options.out / DOCUMENTS}.")


def _analyse(model: Any, answers: Answers) -> tuple[Named, Answers]:
    """Analyse new answers, also a batch in which the model knows no word."""
    with suppress(NoKnownWordError):
        return Named(model, answers.texts, mask=False), answers
    tell("Note: The model knows no word of these documents. Check --text.")
    answers = answers.with_extra(" ".join(inspection.top_words(model)[0]))
    return Named(model, answers.texts, mask=False), answers
