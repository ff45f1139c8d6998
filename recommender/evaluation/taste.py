"""NDCG alone rewards blockbusters. Do three films of a niche lead to more of that niche?"""

from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from loader.core.errors import DataError
from loader.core.packed import Ragged
from loader.core.schema import GENRE
from recommender.evaluation.contest import Contest, Figures
from recommender.evaluation.designs import Design
from recommender.evaluation.metrics import compared
from recommender.evaluation.options import Experiment
from recommender.evaluation.ranking import CUTOFF, newcomers
from recommender.evaluation.report import Report
from recommender.evaluation.results import TasteAccuracy
from recommender.evaluation.splits import Split
from recommender.models.popular import Popular
from recommender.models.ratings import Ratings
from recommender.models.training import Training

NICHES = ("Film-Noir", "Horror", "Western", "Musical", "Animation", "Documentary", "Romance")
TRIPLES, CANON, KNOWN = 50, 100, 20


def taste(data: Training, options: Experiment) -> Report[TasteAccuracy]:
    likes = data.once(Popular.fit).likes
    canon = np.argsort(-likes, kind="stable")[:CANON]
    eligible = np.setdiff1d(np.flatnonzero(likes >= KNOWN), canon)
    genres = [
        data.graph.films[genre] for name in NICHES if (genre := data.graph.find(GENRE, name)) is not None
    ]
    genres = [films for films in genres if np.isin(films, eligible).sum() >= 3]
    if not genres:
        raise DataError(
            f"This protocol needs films with {KNOWN} likes, outside the top {CANON}, in {', '.join(NICHES)}."
        )

    def triples(number: int, rng: np.random.Generator) -> Split:
        pools = [np.intersect1d(films, eligible) for films in genres for _ in range(TRIPLES)]
        given = Ratings.of(
            [dict.fromkeys(rng.choice(pool, 3, replace=False), 5.0) for pool in pools], len(likes)
        )
        return Split(data.ratings, np.arange(len(given)) + number * len(given), given, given)

    def measure(split: Split, lists: Ragged) -> Figures:
        listed = np.flatnonzero(lists.lengths)
        marks = {
            "same_genre": is_of[lists.rows // TRIPLES, lists.values],
            "most_liked": np.isin(lists.values, canon),
            "under_20_likes": likes[lists.values] < KNOWN,
        }
        shares = {
            name: np.bincount(lists.rows, own)[listed] / lists.lengths[listed] for name, own in marks.items()
        }
        return {"triple": split.users[listed], **shares}

    is_of = np.array([np.bincount(films, minlength=len(likes)) > 0 for films in genres])
    tests = [triples(number, rng) for number, rng in enumerate(options.generators(3))]
    # A triple has nothing to find, so the baselines are tuned as for `new-user`.
    design = Design(tests, lambda: newcomers(data, replace(options, repeats=1)).validate())
    contest = Contest(data, options, design, options.cutoff or CUTOFF, data.like_from)
    table, coverages = contest.run(["blend"], measure)
    same, famous, obscure = (
        compared(table, figure, "triple") for figure in ("same_genre", "most_liked", "under_20_likes")
    )
    rows = [
        TasteAccuracy(name, *own[:2], *famous[name][:2], obscure[name].mean, coverages[name], *own.paired)
        for name, own in same.items()
    ]
    contest.notes.extend(f"{name} listed no film." for name in coverages if name not in same)
    return Report(TasteAccuracy, rows, contest.notes, table, partial(_triples, tests), contest.chosen)


def _triples(tests: list[Split]) -> pd.DataFrame:
    return pd.concat(
        pd.DataFrame(
            {
                "split": number,
                "part": "given",
                "triple": split.users.repeat(3),
                "movie_id": split.given.movies.values,
            }
        )
        for number, split in enumerate(tests, 1)
    )
