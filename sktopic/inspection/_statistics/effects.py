"""How topics' shares depend on what else is known of the documents."""

import warnings
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse, stats

from sktopic._utils.constraints import Interval, StrOptions, validate_params
from sktopic._utils.extras import import_extra
from sktopic.inspection._analysis.analysis import Analysis
from sktopic.inspection._analysis.columns import in_data, read_table, read_weights
from sktopic.inspection._analysis.groups import read_clusters
from sktopic.inspection._analysis.tally import MEASURES, kish_size
from sktopic.inspection._analysis.topics import Floats
from sktopic.inspection._statistics.chance import Chance
from sktopic.inspection._statistics.design import Design, is_spline
from sktopic.inspection._statistics.robust import ClusteredErrors

# Intervals from fewer groups, or with fewer degrees of freedom, are rough.
_FEW_GROUPS, _LEAST_DF = 20, 8
# A curve has this many points, each a mean over at most so many documents.
_N_POINTS, _N_AVERAGED = 50, 500


@validate_params(
    {
        "formula": [str],
        "measure": [StrOptions(set(MEASURES))],
        "confidence": [Interval(Real, 0, 1, closed="neither")],
    },
    prefer_skip_nested_validation=False,
)
def topic_effects(
    estimator: Any,
    X: Any,
    formula: str,
    data: Any,
    *,
    measure: str = "mean_share",
    groups: Any = None,
    weights: Any = None,
    confidence: float = 0.95,
    mixtures: Any = None,
) -> pd.DataFrame:
    """Regress each topic's share on columns of a table, with robust intervals.

    The intervals cover the chance in which documents, or groups, were sampled. **They
    leave out coding errors**, and that another fit would find other topics. Nor do they
    make a difference a cause. Documents that lack a value of the formula are left out.

    It needs ``pip install 'sktopic[stats]'``.

    Parameters
    ----------
    estimator : fitted estimator or EditedTopics
        As for :func:`topic_table`.
    X : documents or matrix
        What the estimator takes.
    formula : str
        The right-hand side of a patsy formula, such as ``"party + year"``. Text is
        compared with its first category, dates count in years, and ``s(year, df=5)`` is
        a spline. A formula runs as Python, so never take one from a stranger.
        A column of ticked boxes, such as "Email, Chat", gives a term for each box.
    data : DataFrame or dict of columns
        One row for each document.
    measure : {"mean_share", "mentions"}, default="mean_share"
        A topic's mean share of the documents that fit a topic, or the report's number:
        the share of the answers that mention it. Answers are the documents that are not
        blank or a non-answer such as "n/a", and with ``Passages`` their passages.
    groups : array-like of shape (n_documents,) or str, default=None
        The speaker, respondent or source of each document, or the column of ``data``
        that holds them. Errors are clustered by it. Without it, documents count as
        independent, which pieces of one text are not.
    weights : array-like of shape (n_documents,) or str, default=None
        Sampling weights, or the column of ``data`` that holds them. They enter every
        estimate and interval. Their scale does not matter, and 0 leaves a document out.
    confidence : float, default=0.95
        The level of the intervals.
    mixtures : array-like of shape (n_documents, n_components), default=None
        The topic model's ``transform`` of ``X``, if it is at hand or needs side inputs.

    Returns
    -------
    table : DataFrame
        One row for each topic and coefficient, without the intercept.

        - ``topic``, ``name``, ``term``: as in "party[T.Republican]".
        - ``estimate``, ``low``, ``high``: the change in share, with all other terms
          held fixed; 0.01 is one percentage point.
        - ``p_value``, ``q_value``: the latter is Benjamini and Hochberg's, over all
          rows of one term of the formula.
        - ``std_error``, ``df``: the CR2 error and its degrees of freedom. They and the
          interval are NaN if the estimate rests on a single document or group. For
          mentions it is raised to allow for those that a small category missed.
        - ``n_documents``, ``n_groups``: for a category, how many are in it; else all.
        - ``effective_size``: with ``weights``, Kish's, of those documents.

    Warns
    -----
    UserWarning
        If there are under 20 groups, or a term has under eight degrees of freedom.

    See Also
    --------
    sktopic.plotting.EffectsDisplay : Draw the estimates, or curves.

    Examples
    --------
    >>> from sktopic import ContrastTM
    >>> from sktopic.datasets import make_topic_corpus
    >>> from sktopic.inspection import topic_effects
    >>> corpus = make_topic_corpus(200, 2, random_state=0)
    >>> model = ContrastTM(2, random_state=0).fit(corpus.data)
    >>> data = {"side": corpus.target == 1, "odd": [False, True] * 100}
    >>> table = topic_effects(model, corpus.data, "side + odd", data)
    >>> table.query("q_value < 0.01")["term"].tolist()
    ['side[T.True]', 'side[T.True]']
    """
    analysis = Analysis(estimator, X, mixtures)
    regression = Regression(analysis, formula, data, measure, groups, weights)
    return regression.coefficients(confidence)


class Regression:
    """Weighted least squares of every visible topic's share on one design."""

    def __init__(
        self,
        analysis: Analysis,
        formula: str,
        data: Any,
        measure: str,
        groups: Any,
        weights: Any,
    ) -> None:
        api = import_extra("statsmodels.regression.linear_model", "stats")
        self._analysis, table = analysis, read_table(analysis, data, "data")
        weights = read_weights(analysis, in_data(analysis, weights, table, "weights"))
        groups = in_data(analysis, groups, table, "groups")
        tally = MEASURES[measure](analysis, weights)
        self.design = Design.of(
            formula, table.iloc[tally.owners].reset_index(drop=True)
        )
        tally, matrix = tally[self.design.data.index.to_numpy()], self.design.matrix
        clusters = read_clusters(analysis, groups, weights)
        self._clusters = pd.factorize(clusters[tally.owners])[0]
        self._unit = "document" if groups is None else "group"
        self._weights, self._is_weighted = tally.weights, weights is not None
        outcomes = tally.marks.astype(float)
        self._params = api.WLS(outcomes, matrix, tally.weights).fit(method="qr").params
        self._params = self._params.reshape(matrix.shape[1], -1)
        self._residuals = outcomes - matrix @ self._params
        self._errors = ClusteredErrors(matrix, self._clusters, tally.weights)
        self._chance = None
        if measure == "mentions":
            marks = sparse.csr_array(outcomes)
            self._chance = Chance(marks, self._clusters, tally.weights)

    def coefficients(self, confidence: float) -> pd.DataFrame:
        """Return the table of :func:`topic_effects`."""
        multitest = import_extra("statsmodels.stats.multitest", "stats")
        design, tables = self.design, []
        self._warn_of_far_zeros()
        for column, family in enumerate(design.families):
            if family == "Intercept":
                continue
            values, term = design.matrix[:, column], design.info.column_names[column]
            is_level = (
                "[" in term and not is_spline(term) and np.isin(values, (0, 1)).all()
            )
            own = (values == 1) | (not is_level)
            table = self._estimate(np.eye(len(self._params))[column], confidence)
            table.insert(2, "term", term)
            n_groups = len(set(self._clusters[own]))
            tables.append(
                table.assign(family=family, **self._sizes(own), n_groups=n_groups)
            )
        table = pd.concat(tables).sort_index(kind="stable").reset_index(drop=True)
        tested = table.dropna(subset="p_value").groupby("family")["p_value"]
        q_values = tested.transform(lambda p: multitest.fdrcorrection(p)[1])
        table.insert(table.columns.get_loc("p_value") + 1, "q_value", q_values)
        # Nobody reads the single coefficients of a spline.
        dfs = table.groupby("term", sort=False)["df"].first()
        self._warn_if_thin(dfs[[not is_spline(term) for term in dfs.index]])
        return table.drop(columns="family")

    def curves(
        self, over: str, by: str | None, difference: bool, confidence: float
    ) -> pd.DataFrame:
        """Return expected shares along ``over``, with the other columns as observed."""
        data, numeric = self.design.data, self.design.numeric
        if over not in numeric:
            raise ValueError(
                f"over={over!r} is no numeric column of the formula. Pass one of "
                f"{numeric}."
            )
        if by is not None and (by not in data or by == over or data[by].nunique() > 12):
            raise ValueError(
                f"by={by!r} must be another column of the formula, with at most 12 "
                "values. Add it to the formula, or leave by out."
            )
        if difference and by is None:
            raise ValueError("difference compares the curves of by. Pass by as well.")
        self.design.check_rows_stand_alone()
        data = data.reset_index(drop=True)
        sample = data.sample(min(len(data), _N_AVERAGED), random_state=0)
        spans = {None: data[over]} if by is None else dict(list(data.groupby(by)[over]))
        reference, tables = next(iter(spans)), []

        def row_at(x: float, level: Any) -> Floats:
            rows = sample.assign(**{over: x})
            if by is not None:
                rows.loc[:, by] = level
            return self.design.mean_row(rows, self._weights[sample.index])

        for level in list(spans)[difference:]:
            # A curve ends where its documents do.
            compared = [spans[level], spans[reference if difference else level]]
            start, end = max(map(min, compared)), min(map(max, compared))
            observed = np.unique(data[over][data[over].between(start, end)])
            sizes = self._sizes(spans[level].index)
            is_few = len(observed) <= _N_POINTS
            for x in observed if is_few else np.linspace(start, end, _N_POINTS):
                contrast = row_at(x, level) - (
                    row_at(x, reference) if difference else 0
                )
                label = f"{level} \u2212 {reference}" if difference else level
                table = self._estimate(contrast, confidence)
                tables.append(table.assign(x=x, group=label, **sizes))
        if not tables:
            raise ValueError(
                f"No two values of {by!r} occur over the same range of {over!r}, so "
                "there is nothing to compare. Pass difference=False."
            )
        table = pd.concat(tables).sort_index(kind="stable").reset_index(drop=True)
        self._warn_if_thin(pd.Series({f"the curve over {over}": table["df"].median()}))
        table.attrs |= {"over": over, "difference": difference}
        return table.drop(columns="p_value")

    def _sizes(self, rows: Any) -> dict[str, float]:
        own = self._weights[rows]
        sizes: dict[str, float] = {"n_documents": len(own)}
        return (
            sizes | {"effective_size": kish_size(own)} if self._is_weighted else sizes
        )

    def _warn_of_far_zeros(self) -> None:
        """Warn if an interaction makes another term the effect in the year 0."""
        crossed = [term.split(":") for term in self.design.families if ":" in term]
        for name in self.design.numeric:
            values = self.design.data[name]
            if any(name in own for own in crossed) and values.abs().min() > np.ptp(
                values
            ):
                warnings.warn(
                    f"In an interaction with {name}, the other term alone is its "
                    f"effect where {name} is 0, far outside the data. Write "
                    f"center({name}) for the effect at its mean.",
                    stacklevel=5,
                )

    def _estimate(self, contrast: Floats, confidence: float) -> pd.DataFrame:
        estimates = contrast @ self._params
        errors, df = self._errors.of(contrast, self._residuals)
        if self._chance is not None:
            errors = self._chance.errors(self._errors.loadings(contrast), errors)
        margins = stats.t.ppf((1 + confidence) / 2, df) * errors
        # A share that never varies has no effect, and an error of rounding alone.
        t_values = estimates / np.maximum(errors, 1e-9 * np.abs(contrast).max())
        return self._analysis.names.reset_index().assign(
            estimate=estimates,
            low=estimates - margins,
            high=estimates + margins,
            p_value=2 * stats.t.sf(np.abs(t_values), df),
            std_error=errors,
            df=df,
        )

    def _warn_if_thin(self, dfs: pd.Series) -> None:
        n_groups, thin = self._clusters.max() + 1, dfs.index[~(dfs >= _LEAST_DF)]
        if n_groups < _FEW_GROUPS:
            problem = f"There are only {n_groups} {self._unit}s"
        elif len(thin):
            more = f" and {len(thin) - 1} more" if len(thin) > 1 else ""
            problem = f"Only a few {self._unit}s carry {thin[0]}{more}"
        else:
            return
        warnings.warn(
            f"{problem}, so the intervals are rough and wide, and missing where one "
            f"{self._unit} decides. Pool rare categories, use fewer terms, or report "
            "the estimates as a description of these documents alone.",
            stacklevel=5,
        )
