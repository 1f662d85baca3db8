"""``sktopic fit``, ``sktopic update`` and ``sktopic apply``."""

import shutil
from argparse import Namespace
from pathlib import Path

from sktopic import inspection
from sktopic._cli import summary
from sktopic._cli.answers import Answers
from sktopic._cli.book.sheets import write_workbook
from sktopic._cli.coding import analyse, first_themes, set_names
from sktopic._cli.findings import Named
from sktopic._cli.folder.codebook import Codebook
from sktopic._cli.folder.data import Data
from sktopic._cli.folder.keeping import digests, revising, starting
from sktopic._cli.folder.revising import read_edits, taught_model
from sktopic._cli.folder.source import Source
from sktopic._cli.imports import importing
from sktopic._cli.messages import tell
from sktopic._cli.models import build_model, save_model, tell_of_choices
from sktopic._cli.outputs import write_documents, write_report, write_topics
from sktopic._cli.proposals import propose_themes
from sktopic._cli.reading import read_comparisons, read_data
from sktopic._cli.results import CODEBOOK, DOCUMENTS, MODEL_FILE, UNCORRECTED
from sktopic._cli.run import Run
from sktopic._utils.doubts import doubt
from sktopic.inspection._analysis.analysis import NoKnownWordError


def fit(options: Namespace) -> None:
    """Read a table, fit a model, analyse the texts by it, and write the results."""
    with starting(options.out, options.input, force=options.force) as draft:
        data, comparisons = read_data(options)
        texts, mask = data.answers.texts, data.settings.mask
        with importing():  # The model brings torch.
            model = build_model(options, texts)
        tell("Finding topics ...")
        with data.embeddings.in_use():
            reading = model._fit_reading(texts)
            tell_of_choices(model)
            analysis = Named(model, texts, reading=reading, mask=mask)
            set_names(analysis, codebook := Codebook(first_themes(analysis)))
            _write(run := Run.first(data, codebook, analysis, comparisons), draft)
        _save(run, draft)
    summary.sum_up(run, options.out)


def update(options: Namespace) -> None:
    """Take in the edits of a folder's workbook, and write its results again."""
    if not ((folder := options.folder) / CODEBOOK).exists():
        raise ValueError(
            f"{folder} has no {CODEBOOK}. Name a folder that fit or apply wrote. With "
            "one of an earlier release, run apply on its documents, and update that."
        )
    with revising(folder) as draft:
        earlier, data = Codebook.load(folder), Data.load(folder)
        codebook, stored = read_edits(folder, earlier, data), data.settings
        summary.tell_of_edits(earlier, codebook)
        settings = data.settings = stored.overruled(options)
        for message in data.doubts:
            doubt(message, stacklevel=1)
        comparisons = read_comparisons(settings, data.answers)
        with data.embeddings.in_use():
            model = taught_model(folder, earlier, codebook, data, options.device)
            analysis = analyse(model, data.answers.texts, codebook, mask=settings.mask)
            _write(run := Run(data, codebook, analysis, comparisons), draft)
        if codebook.has_uncorrected and not earlier.has_uncorrected:
            shutil.copyfile(folder / MODEL_FILE, draft / UNCORRECTED)
        if (codebook, settings) != (earlier, stored):
            _save(run, draft)
    summary.sum_up(run, folder)


def apply(options: Namespace) -> None:
    """Give new documents an earlier run's themes, and compare them with its own."""
    _check_out(out := options.out, options.fitted)
    with starting(out, options.input, force=options.force) as draft:
        source = Source.open(options.fitted, options.device)
        earlier, codebook = source.data, Codebook(source.themes, command="apply")
        data, comparisons = read_data(options, source.questions, earlier)
        tell("Reading their topics ...")
        with data.embeddings.in_use():
            analysis, answers = _analyse_new(source, codebook, data)
            if is_read := answers is data.answers:
                analysis = propose_themes(analysis, codebook, earlier)
            run = None
            if is_read and not options.documents_only:
                _write(run := Run.first(data, codebook, analysis, comparisons), draft)
                _save(run, draft)
            else:
                write_documents(analysis, answers, codebook, draft)
    if run:
        summary.sum_up(run, out)
    else:
        summary.print_topics(analysis, answers)
        print(f"Each document's topics are in {out / DOCUMENTS}.")


def _check_out(out: Path, fitted: Path) -> None:
    if not (out / MODEL_FILE).exists():
        return
    if not ((out / CODEBOOK).exists() and Codebook.load(out).command == "apply"):
        raise ValueError(f"{out} holds a fit's results. Choose another --out.")
    if fitted.resolve() in (out.resolve(), (out / MODEL_FILE).resolve()):
        raise ValueError(f"{out} holds the earlier results. Choose another --out.")


def _analyse_new(
    source: Source, codebook: Codebook, data: Data
) -> tuple[Named, Answers]:
    """Analyse new answers, also a batch in which the model knows no word."""
    model, answers, mask = source.model, data.answers, data.settings.mask
    try:
        return analyse(model, answers.texts, codebook, mask=mask), answers
    except NoKnownWordError:
        tell(
            f"Note: The model knows no word of these documents, so only {DOCUMENTS} is "
            "written. Check --text."
        )
    answers = answers.with_extra(" ".join(inspection.top_words(model)[0]))
    return analyse(model, answers.texts, codebook, mask=mask), answers


def _write(run: Run, draft: Path) -> None:
    """Write all that people read, and the codebook, which notes how it was written."""
    summary.tell_of_masks(run.analysis)
    tell("Writing the report and the workbook ...")
    write_documents(run.analysis, run.answers, run.codebook, draft)
    write_topics(run, draft)
    write_report(run, draft)
    write_workbook(run, draft)
    run.codebook.written = digests(draft)
    run.codebook.save(draft)


def _save(run: Run, draft: Path) -> None:
    """Write what later runs start from."""
    run.data.counts = run.counts
    run.data.save(draft)
    model = run.analysis.topics.estimator
    save_model(model, draft, run.data.questions, run.codebook.themes)
