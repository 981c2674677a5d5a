"""The rankings of concepts that `evaluate concepts` compares."""

import warnings
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from graphkb.core.arrays import Floats
from graphkb.tensor.themes import RANKINGS, focus_theme
from graphkb.tensor.tweetonomy import Tweetonomy
from graphkb.text.words import tokens

BASELINES = ("frequency", "co_occurrence", "nmf", "lda")
METHODS = (*RANKINGS, *BASELINES)
PLACES = 15
_TOPICS = 20


class Rankers:
    """For one person's posts. The topic models are fitted once, and asked about every context."""

    def __init__(self, data: Tweetonomy) -> None:
        self._data = data

    def rank(self, method: str, context: Sequence[str], entity: str) -> list[str]:
        """Concepts for one entity of the context's first facet. The words of its own name do not count."""
        data, own = self._data, set(tokens(entity))
        if method in RANKINGS:
            themes = focus_theme(data, context, {context[0]: [entity]}, method, PLACES + len(own))
            ranked = [word for theme in themes for word, _ in theme.terms["concept"]]
        else:
            members = data.facets[context[0]].only([entity]).present.sum(axis=0)
            if method in ("nmf", "lda"):
                mixtures, topics = self._nmf if method == "nmf" else self._lda
                scores = members @ mixtures @ topics
            else:
                scores = data.keywords.present @ (members if method == "co_occurrence" else np.ones(len(members)))
            ranked = [data.keywords.names[row] for row in np.argsort(-scores, kind="stable")[: PLACES + len(own)]]
        return [word for word in ranked if word not in own][:PLACES]

    @cached_property
    def _nmf(self) -> tuple[Floats, Floats]:
        from sklearn.decomposition import NMF
        from sklearn.exceptions import ConvergenceWarning

        messages = self._data.keywords.tf_idf().T.tocsr()
        model = NMF(min(_TOPICS, *messages.shape), init="nndsvda", random_state=0)
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            return model.fit_transform(messages), model.components_

    @cached_property
    def _lda(self) -> tuple[Floats, Floats]:
        from sklearn.decomposition import LatentDirichletAllocation

        model = LatentDirichletAllocation(_TOPICS, random_state=0)
        mixtures = model.fit_transform(self._data.keywords.present.T.tocsr())
        return mixtures, model.components_ / model.components_.sum(axis=1, keepdims=True)
