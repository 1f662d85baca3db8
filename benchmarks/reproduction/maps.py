"""Adhya et al., Figure 6: UMAP maps of the documents of 20ng."""

from harness import Row, grid, record
from sklearn.metrics import silhouette_score

from reproduction import models, protocol
from sktopic.plotting import DocumentMapDisplay

_N_DOCUMENTS = 2000


def map_documents(settings: str, model: str) -> list[Row]:
    """Place a sample of documents, and measure how its top topics lie apart."""
    X = models.documents("20ng", model)
    fitted = models.make(model, settings).set_params(n_components=20, random_state=0)
    mixtures = fitted.fit_transform(X)
    table = DocumentMapDisplay.from_estimator(
        fitted, X, mixtures=mixtures, max_documents=_N_DOCUMENTS, random_state=0
    ).table
    # Of the mixtures, since a map exaggerates gaps.
    silhouette = silhouette_score(mixtures[table.index], table["topic"])
    points = table[["x", "y", "topic"]].astype({"x": float, "y": float}).round(2)
    return points.assign(silhouette=round(silhouette, 3)).to_dict("records")


def main() -> None:
    """Run what is missing."""
    full = protocol.wants_full_grid(__doc__)
    names = models.PAIRS + models.UNPAIRED if full else ["ProdLDA", "ProdLDA-Neg"]
    runs = grid(settings=["published"], model=names)
    models.embed_once(run | {"corpus": "20ng"} for run in runs)
    record(protocol.RESULTS / "maps.csv", map_documents, runs)


if __name__ == "__main__":
    main()
