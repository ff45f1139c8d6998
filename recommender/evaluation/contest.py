"""Fits each model on each split, and gets its lists by the path that users' lists take."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np
import pandas as pd

from loader.core.packed import Array, Ragged, starts_of
from recommender.answers.ranker import Ranker, Scorer
from recommender.evaluation.baselines import BASELINES, Baseline, climb
from recommender.evaluation.designs import Design
from recommender.evaluation.metrics import hidden_stars, ndcg
from recommender.evaluation.options import Experiment
from recommender.evaluation.peers import Fit, scores_of
from recommender.evaluation.splits import Split
from recommender.models.numerics.jit import expect
from recommender.models.numerics.top import batch_size, top
from recommender.models.popular import Popular
from recommender.models.protocol import CANDIDATES, Scope, Scores
from recommender.models.ratings import DISLIKE_UP_TO, FEWEST_STARS, Ratings, is_like
from recommender.models.registry import MODELS
from recommender.models.settings import as_text
from recommender.models.training import Training

Figures = dict[str, Array]  # for each of a split's `user`s that counts
TUNED_ON = 5000  # users of a validation split, at most


@dataclass(frozen=True)
class Contest:
    data: Training
    options: Experiment
    design: Design
    cutoff: int
    relevant_from: float  # stars
    notes: list[str] = field(default_factory=list)
    chosen: dict[str, float] = field(default_factory=dict)  # the baselines' settings

    def run(
        self, default: Sequence[str], measure: Callable[[Split, Ragged], Figures]
    ) -> tuple[pd.DataFrame, dict[str, float]]:
        """A row for each split, model and user; and the share of the catalogue that each model lists."""
        tables, coverages = [], []
        for number, name, split, lists in self._all_lists(default):
            offered = split.train.n_movies if split.candidates is None else split.candidates.sum()
            coverages.append((name, len(np.unique(lists.values)) / offered))
            tables.append(pd.DataFrame({"split": number, "model": name, **measure(split, lists)}))
        means = pd.DataFrame(coverages).groupby(0)[1].mean()
        return pd.concat(tables, ignore_index=True), dict(zip(means.index, means.tolist(), strict=True))

    def accuracy(self, split: Split, lists: Ragged) -> Figures:
        relevant = split.hidden.likes(self.relevant_from).movies.lengths
        tested = np.flatnonzero(relevant)
        stars, relevant = hidden_stars(lists, split.hidden, self.cutoff)[tested], relevant[tested]
        hits = is_like(stars, self.relevant_from)
        disliked = (stars >= FEWEST_STARS) & (stars <= DISLIKE_UP_TO)
        return {
            "user": split.users[tested],
            "ndcg": ndcg(hits, relevant),
            "recall": hits.sum(axis=1) / relevant,
            "hit_rate": hits.any(axis=1).astype(float),
            "disliked_per_100": 100 * disliked.mean(axis=1),
        }

    def _tuning(self) -> Callable[[Callable[[Training], object]], float]:
        """A function from a way to fit a peer to its NDCG on the validation splits."""
        parts = []
        for split in self.design.validations:
            some = np.arange(len(split.users))[:: 1 + len(split.users) // TUNED_ON]
            split = replace(
                split, users=split.users[some], given=split.given.take(some), hidden=split.hidden.take(some)
            )
            parts.append((replace(self.data, ratings=split.train), split))

        def score(fit: Callable[[Training], object]) -> float:
            total = 0.0
            for training, split in parts:
                lists = self._lists(_as_scorer("", fit(training)), training, split)
                total += self.accuracy(split, lists)["ndcg"].sum()
            return total

        return score

    def _all_lists(self, default: Sequence[str]) -> Iterator[tuple[int, str, Split, Ragged]]:
        names = self.options.choose([*MODELS, *BASELINES], default, ("ease", "recently-popular", "popular"))
        if not all(split.train.has_times() for split in self.design.tests):
            names.remove("recently-popular")
            self.notes.append("The data has no times, so there is no recently-popular.")
        offered: dict[str, Baseline | Fit] = {**BASELINES, **self.options.peers}
        peers = {name: offered[name] for name in names if name in offered}
        fits = {
            name: self._tuned(name, peer) if isinstance(peer, Baseline) else peer
            for name, peer in peers.items()
        }
        for number, split in enumerate(self.design.tests, 1):
            training = (
                self.data if split.train is self.data.ratings else replace(self.data, ratings=split.train)
            )
            for name in names:
                if name in fits:
                    score = _as_scorer(name, fits[name](training))
                else:
                    score = training.once(MODELS[name].fit).score
                yield number, name, split, self._lists(score, training, split)

    def _tuned(self, name: str, baseline: Baseline) -> Callable[[Training], object]:
        """A setting that the caller gave is not searched."""
        changed, score = self.options.changed, self._tuning()
        start = {
            setting: changed.get(f"{name}.{setting}", value) for setting, value in baseline.start.items()
        }
        steps = {
            setting: own for setting, own in baseline.steps.items() if f"{name}.{setting}" not in changed
        }
        best = climb(lambda **settings: score(partial(baseline.fit, **settings)), start, steps)
        self.chosen.update({f"{name}.{setting}": value for setting, value in best.items()})
        if steps:
            how = "chose, on validation rows" if self.design.validations else "has no validation rows"
            self.notes.append(f"{name} {how}: {as_text({setting: best[setting] for setting in steps})}.")
        return partial(baseline.fit, **best)

    def _lists(self, score: Scorer, training: Training, split: Split) -> Ragged:
        scope = Scope(max(CANDIDATES, 4 * self.cutoff), split.candidates)
        ranker, movies, lengths = Ranker(score, training.once(Popular.fit), training.original, scope), [], []
        expect(len(split.given))
        for _, batch in split.given.batches(batch_size(split.given.n_movies)):
            scores = ranker.candidates(batch)
            best = top(ranker.filtered(scores.values, scores.movies), self.cutoff)
            movies.append(scores.movies[best.values])
            lengths.append(best.lengths)
        return Ragged(np.concatenate(movies), starts_of(np.concatenate(lengths)))


def _as_scorer(name: str, peer: object) -> Scorer:
    def score(histories: Ratings, scope: Scope) -> Scores:
        return Scores(scores_of(name, peer, histories))

    return score
