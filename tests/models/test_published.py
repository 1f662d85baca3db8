"""The study's settings, as the fitted networks have them."""

import pytest

from tests.helpers import PAPERS_MODELS, fit

# Epochs, batch size, Adam's rate, betas and decay; shapes of the larger matrices.
PRODLDA = (100, 64, 2e-3, (0.99, 0.99), 0)
SCHOLAR = [(120, 300), (300, 8), (4, 120)]
TOMCAT = [(4, 100), (100, 120), (120, 100), (100, 4)]
SETTINGS = {
    "ProdLDA": (PRODLDA, [(120, 100), (100, 100), (100, 8), (4, 120)]),
    "NeuralLDA": (PRODLDA, [(120, 100), (100, 100), (100, 8), (4, 120)]),
    "CombinedTM": (
        PRODLDA,
        [(48, 120), (120, 100), (120, 100), (100, 100), (100, 8), (4, 120)],
    ),
    "ZeroShotTM": (PRODLDA, [(48, 100), (100, 100), (100, 8), (4, 120)]),
    "ETM": (
        (100, 128, 5e-3, (0.9, 0.999), 1.2e-6),
        [(120, 800), (800, 800), (800, 8), (120, 300), (4, 300)],
    ),
    "SCHOLAR": ((100, 64, 1e-3, (0.99, 0.999), 0), SCHOLAR),
    "SCHOLARClassifier": (
        (100, 64, 1e-3, (0.99, 0.999), 0),
        [(120, 300), (302, 8), (4, 120), (4, 4), (4, 2)],
    ),
    "CLNTM": ((100, 64, 2e-3, (0.99, 0.999), 0), SCHOLAR),
    "GSM": (
        (100, 512, 1e-3, (0.9, 0.999), 0),
        [(120, 1024), (1024, 512), (512, 8), (4, 4), (4, 512), (512, 120)],
    ),
    "BAT": (
        (100, 512, 1e-4, (0.5, 0.999), 0),
        [(4, 1024), (1024, 120), (120, 1024), (1024, 4)],
    ),
    "ATM": ((100, 512, 1e-4, (0, 0.9), 0), [(4, 100), (100, 120)]),
    "ToMCAT": ((100, 512, 1e-4, (0.5, 0.999), 0), TOMCAT),
    "ToMCATClassifier": (
        (100, 512, 1e-4, (0.5, 0.999), 0),
        [*TOMCAT, (4, 100), (100, 2)],
    ),
    # Their papers give no settings for Adam or batches.
    "TopicVec": ((10, 64, 0.01, (0.9, 0.99), 0), [(100, 4), (100, 4)]),
    "NTM": ((10, 64, 0.01, (0.9, 0.99), 1e-3), [(120, 300), (300, 4)]),
    "NQTM": (
        (200, 200, 2e-3, (0.9, 0.999), 0),
        [(120, 100), (100, 100), (100, 4), (4, 4), (4, 120)],
    ),
}


@pytest.mark.parametrize("model", PAPERS_MODELS)
def test_published_settings(model, planted):
    fitted = fit(model.published(4, max_iter=1), planted.counts)
    adam = fitted.net_.optimizer_.param_groups[0]
    training, shapes = SETTINGS[model.__name__]
    assert training == (
        model.published().max_iter,
        fitted.batch_size_,
        adam["lr"],
        adam["betas"],
        adam["weight_decay"],
    )
    assert sorted(w.shape for w in adam["params"] if w.ndim == 2) == sorted(shapes)
    assert fitted.init_ == ("autoencoder" if model.__name__ == "NTM" else "random")
    assert (fitted.weighting_ == "tfidf") == model.__name__.startswith(
        ("ATM", "ToMCAT")
    )
    scores = fitted.net_.module_.word_scores()
    assert fitted.components_.argmax(axis=1).tolist() == scores.argmax(dim=1).tolist()
