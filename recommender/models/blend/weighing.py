"""What raises and lowers one film's `blend` score, beside the films that head the list."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from loader.core.packed import Array
from recommender.models.blend.formula import Profile
from recommender.models.blend.makers import devotion
from recommender.models.blend.model import NO_FILTER, Blend
from recommender.models.explaining import VERBS, Cause, UserHistory, named, strongest
from recommender.models.protocol import Scores

NOTABLE = 0.15  # the log of a factor, or of its ratio to the leaders', from which it is worth a line
WEAK = 0.4  # a term or an audience is weak under this share of the leaders'
FACTORS = {  # what to say if one raises the score, lowers it, or is only less than the leaders'
    "genres": (
        "its genres suit {who}",
        "its genres are those of films that {who} disliked",
        "its genres suit {who} less than those of the first ten",
    ),
    "themes": (
        "its themes are those of films that {who} liked",
        "its themes are unlike those of the films that {who} liked",
        "its themes suit {who} less than those of the first ten",
    ),
    "calibre": ("", *["it is a bigger or less acclaimed film than those that {who} liked"] * 2),
    "trend": ("", *["it has had fewer recent viewers here than the first ten"] * 2),
    "liking": ("", *["it is less likely to please {who} than the first ten"] * 2),
}


class Weighed(NamedTuple):
    raising: list[Cause]  # besides those that `explain` gives
    lowering: list[Cause]
    parts: dict[str, float]  # the score is the sum of the terms, times those named "× …"


def weighed(blend: Blend, scores: Scores, history: UserHistory, movie: int, leaders: Array) -> Weighed:
    formula, (emphasis, liking), movies = blend.formula, scores.parts, np.append(leaders, movie)
    profile = formula.profile(history.batch, emphasis, history.user)
    pool, sums, _ = formula.terms(profile, 0, NO_FILTER, movies)
    terms = {name: values[pool.searchsorted(movies)] for name, values in sums._asdict().items()}
    has = {"themes": blend.likeness.topics.shape[1], "liking": blend.traits, "trend": blend.trends}
    logs = formula.factors(profile, movies, liking, history.user)._asdict()
    factors = {name: values for name, values in logs.items() if has.get(name, True)}
    raising = []
    lowering = [*_dislikes(blend, profile, history, movie), *_gaps(blend, profile, terms, history, movies)]
    for name, values in factors.items():
        good, bad, less = FACTORS[name]
        if values[-1] < values[:-1].mean() - NOTABLE:
            lowering.append(Cause(name, bad if values[-1] < -NOTABLE else less))
        elif good and values[-1] > NOTABLE:
            raising.append(Cause(name, good))
    numbers = {name: float(values[-1]) for name, values in terms.items()}
    return Weighed(
        raising, lowering, numbers | {f"× {name}": float(np.exp(own[-1])) for name, own in factors.items()}
    )


def _dislikes(blend: Blend, profile: Profile, history: UserHistory, movie: int) -> Iterator[Cause]:
    opinions, graph = profile.opinions, history.graph
    closeness = blend.embedding.closeness(movie, history.movies)
    if films := named(strongest(closeness * (closeness > 0.5) * -np.minimum(opinions, 0), history.movies)):
        yield Cause("disliked", "close to {films}, which {who} disliked", films)
    for maker in blend.makers.of_movie[movie].tolist():
        if devotion(profile.following, maker) < 0 and blend.makers.is_lead(maker, movie):
            films = np.intersect1d(history.movies[opinions < 0], graph.films[maker])[:2].tolist()
            kind = graph.kind_of(maker)
            yield Cause(kind.name, f"{{name}} {VERBS[kind]} {{films}}, which {{who}} disliked", films, maker)


def _gaps(
    blend: Blend, profile: Profile, terms: dict[str, Array], history: UserHistory, movies: Array
) -> Iterator[Cause]:
    """Where the last of `movies` falls short of the others."""
    movie = int(movies[-1])
    usual = sum(values[:-1].mean() for values in terms.values())

    def is_weak(name: str) -> bool:
        leading = terms[name][:-1].mean()
        return bool(leading > 0.15 * usual and terms[name][-1] < WEAK * leading)

    if is_weak("walk"):
        how = "lead to it only weakly" if terms["walk"][-1] > 0 else "do not lead to it"
        yield Cause("walk", f"the films that {{who}} watched {how}")
    category = int(profile.interests.argmax()) if profile.interests.any() else None
    if category is not None and is_weak("focus") and category not in blend.focus.of_movie[movie]:
        wording = "the list leans to what {who} liked: {name}"
        yield Cause("focus", wording, name=blend.focus.wording(category))
    audiences = blend.embedding.audience[movies]
    if audiences[-1] < WEAK * np.median(audiences[:-1]):
        count = int(history.popularity[movie])
        yield Cause("audience", f"it is less known than the first ten: its audience here is {count:,}")
    elif is_weak("embedding"):
        yield Cause("embedding", "those who watch it have other tastes than {who}")
