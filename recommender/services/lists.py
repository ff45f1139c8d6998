"""Builds the list for a user or a group, or for every user."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, compress
from typing import Any, NamedTuple

import numpy as np

from loader.core.errors import UsageError
from loader.core.messages import Option
from loader.core.packed import Array
from recommender.answers import why as explaining
from recommender.answers.arguments import MovieId, Names, User, as_texts, one_movie
from recommender.answers.lists import GroupRecommendation, ListBuilder, Recommendation
from recommender.answers.query import OF_PAGES, Query
from recommender.answers.reasons import called, listing
from recommender.answers.scoring import ExplainedScores, with_mood, with_shared
from recommender.answers.why import Why
from recommender.models.numerics.blocks import CORES
from recommender.models.numerics.jit import expect
from recommender.models.numerics.top import batch_size
from recommender.models.ratings import Ratings, as_stars
from recommender.models.walk.model import FAIR
from recommender.names import namesake
from recommender.rows import Rows, Stream
from recommender.services import histories
from recommender.services.home import Home
from recommender.services.properties import filled, meeting, with_properties
from recommender.services.traversing import scorer_in_store
from recommender.store.protocol import State, Store
from recommender.trained import Trained

ME = "me"  # the name that the page starts with, and that the manual uses
AT_ONCE = 100  # users in a batch. It has a column for each candidate of any of them.
ROUND = 20_000  # rows that are made before any is handed out


class _Request(NamedTuple):
    """What one list is made from."""

    store: Store
    state: State
    trained: Trained
    query: Query
    names: list[str]
    builder: ListBuilder
    seen: Ratings  # a row for each user, and a last one for a mood or for someone without a name
    tonight: set[str]  # the ids of the films in `like` and `dislike`
    notes: list[str]

    @classmethod
    def of(cls, home: Home, names: list[str], query: Query) -> "_Request":
        store, notes = home.store, list[str]()
        state, trained, first = home.current_for(store, names[0] if names else None)
        whose: histories.Histories = {} if first is None else {names[0]: first}
        whose |= histories.stored(home, trained, names[len(whose) :], query, notes)
        names = [name for name in whose if name is not None]
        if you := query.you or (ME if len(names) > 1 else None):
            query = replace(query, you=namesake(you, names) or you)
        with_a_mood = bool(names and query.like and query.model != "next")
        in_store = scorer_in_store(store, state, trained, query.model)
        allowed = meeting(store, trained.catalogue, as_texts(query.where), notes) if query.where else None
        builder = ListBuilder.of(trained, query, notes, allowed, in_store, with_a_mood or len(names) > 1)
        tonight = histories.named_films(trained, query, notes)
        if with_a_mood or not names:
            whose[None] = {}
        seen = histories.with_named(home, trained, whose, tonight, query, notes)
        ids = {trained.catalogue.film(movie).movie_id for movie in tonight}
        return cls(store, state, trained, query, names, builder, seen, ids, notes)

    def scores(self, builder: ListBuilder) -> ExplainedScores:
        scores = builder.score(self.seen)
        if 0 < len(self.names) < len(self.seen):
            return with_mood(scores, self.tonight)
        return with_shared(scores, self.tonight) if self.query.like and len(self.names) > 1 else scores

    def built(self, builder: ListBuilder) -> tuple[list[Any], Array]:
        """The builder's rows, and which users get popular films."""
        while True:
            scores, names = self.scores(builder), self.names
            made = (
                builder.for_group(scores, names)
                if len(names) > 1
                else builder.for_each(scores, [*names] or [None])
            )
            rows: list[Any] = list(made)
            # A group's members can rule out most of each other's candidates.
            is_full = builder.places.start + len(rows) >= builder.places.stop
            if is_full or scores.source.candidates is None or not (wider := builder.widened()):
                return rows, scores.blank
            builder = wider

    def without_likes(self, blank: Array) -> list[str]:
        """A note on those who get popular films, and one on those who have only dislikes to be kept from."""
        seen, fair = self.seen.certain(), min(FAIR, self.trained.like_from)
        if len(seen) == 1 and not blank[0] and np.count_nonzero(seen.stars >= fair):
            return []
        hopeful = np.bincount(seen.users, as_stars(seen.stars) >= fair, len(seen))[: len(blank)] > 0
        only_dislikes = ~hopeful & ~blank & (self.query.model != "popular")
        notes = []
        for marks, wording in [
            (
                blank,
                "There are no liked films to go on{}, so the most popular films stand in.",
            ),
            (
                only_dislikes,
                "There is nothing to go on yet{} but dislikes, so well-liked films unlike those stand in.",
            ),
        ]:
            if marks.any():
                named = (
                    f" for {listing([called(name, self.query.you) for name in compress(self.names, marks)])}"
                    if self.names
                    else ""
                )
                notes.append(wording.format(named))
        return notes


def recommend(home: Home, /, *users: Names, **options: Any) -> Rows[Recommendation]:
    """Films for a user, for a group, or for whoever likes and dislikes some films, each with its reasons.

    `Query` has the options. With users, `like` is tonight's mood. For `next`, it is what was just watched.
    """
    names, query = list(dict.fromkeys(name for user in users for name in as_texts(user))), Query(**options)
    request = _Request.of(home, names, query)
    if query.offset + query.n <= (builder := request.builder).head:
        found, blank = request.built(builder)
    else:
        head, blank = request.built(builder.for_head())
        found = head[query.offset :] + request.built(builder.after([row.movie_id for row in head]))[0]
    kind = GroupRecommendation if len(request.names) > 1 else Recommendation
    rows: Rows[Any] = Rows(kind, found, [*request.notes, *request.without_likes(blank)])

    if len(rows) < query.n:
        few = {0: "No unseen film qualifies.", 1: "Only one unseen film qualifies."}
        only = few.get(len(rows), f"Only {len(rows):,} of the unseen films qualify.")
        rows.notes.append("The list ends here." if query.offset else only)
        if query.model == "graph":
            rows.notes.append("The walk lists only the films that its edges reach. `blend` can list any.")
    return with_properties(request.store, request.state, request.trained.catalogue, rows)


def why(
    home: Home,
    /,
    user: User | None = None,
    movie: str | None = None,
    *,
    movie_id: MovieId = None,
    **options: Any,
) -> Rows[Why]:
    """A film's rank in `recommend`'s list for the same options, and what raises and lowers it."""
    if refused := sorted(options.keys() & OF_PAGES):
        raise UsageError(Option(refused[0]), " is for a list, and not for one film.")
    query = Query(**options)
    if len(names := as_texts(user)) > 1:
        raise UsageError("This is for one user, and not for a group.")
    request = _Request.of(home, names, query)
    builder, catalogue = request.builder, request.trained.catalogue
    taken = int(catalogue.original[catalogue.index.resolve(one_movie(movie, movie_id))])
    head, blank = request.built(replace(builder, query=replace(request.query, reasons=False)).for_head())
    row = explaining.why(
        builder, request.scores, request.seen, head, next(iter(request.names), None), taken, request.tonight
    )
    rows = Rows(Why, [row], [*request.notes, *request.without_likes(blank)])
    return with_properties(request.store, request.state, catalogue, rows)


def recommend_all(home: Home, /, **options: Any) -> Stream[Recommendation]:
    """A list for every user, made as it is read."""
    from concurrent.futures import ThreadPoolExecutor

    from recommender.models.numerics.products import single_threaded_blas

    query, (state, trained), notes = Query(**options), home.current(), list[str]()
    if query.like or query.dislike or query.offset:
        refused = Option("like"), ", ", Option("dislike"), " or ", Option("offset")
        raise UsageError("Lists for all users take no ", *refused, ".")
    allowed = meeting(home.store, trained.catalogue, as_texts(query.where), notes)
    builder, size = ListBuilder.of(trained, query, notes, allowed), len(trained.catalogue)
    groups = histories.of_everyone(home, trained, timed=trained.reads_times(query.model))
    step = min(batch_size(size), AT_ONCE, 1 + ROUND // (2 * CORES * query.n))
    batches = [(users[at : at + step], batch) for users, own in groups for at, batch in own.batches(step)]
    expect(sum(len(users) for users, _ in groups))

    def built(users: list[str], batch: Ratings) -> list[Recommendation]:
        return list(builder.for_each(builder.score(batch), users))

    def rows() -> Iterator[Recommendation]:
        """Scoring releases the GIL, so one batch is scored while another's rows are built."""
        per_round = max(2 * CORES, ROUND // (step * query.n))
        for first in range(0, len(batches), per_round):
            with single_threaded_blas(), ThreadPoolExecutor(CORES) as pool:
                made = list(pool.map(built, *zip(*batches[first : first + per_round], strict=True)))
            yield from chain.from_iterable(made)

    stream = Stream(Recommendation, filled(home.store, rows()) if state.has_properties else rows(), notes)
    if state.has_properties:
        stream.show("properties")
    return stream
