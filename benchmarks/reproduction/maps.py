"""Adhya et al., Figure 6: UMAP maps of the documents of 20ng. Needs umap-learn."""

import numpy as np
from harness import Row, grid, record
from sklearn.metrics import silhouette_score
from umap import UMAP

from reproduction import models, protocol
from sktopic.inspection import document_table

_N_DOCUMENTS = 2000


def map_documents(settings: str, model: str) -> list[Row]:
    """Place a sample of documents, and measure how its top topics lie apart."""
    X = models.documents("20ng", model)
    fitted = models.make(model, settings).set_params(n_components=20, random_state=0)
    mixtures = fitted.fit_transform(X)
    table = document_table(fitted, X, mixtures=mixtures).reset_index(drop=True)
    table = table[table["assigned"]].sample(_N_DOCUMENTS, random_state=0).sort_index()
    layout = UMAP(30, min_dist=0.4, n_epochs=200, random_state=0)
    table[["x", "y"]] = layout.fit_transform(np.sqrt(mixtures[table.index]))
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
