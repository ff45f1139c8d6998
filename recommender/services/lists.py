"""Builds the list for a user or a group, or for every user."""

from collections.abc import Iterator
from itertools import compress
from typing import Any

from loader.core.errors import UsageError
from loader.core.messages import Option
from loader.core.packed import Array
from recommender.answers.arguments import Names, as_texts
from recommender.answers.lists import GroupRecommendation, ListBuilder, Recommendation
from recommender.answers.query import Query
from recommender.answers.reasons import listing
from recommender.answers.scoring import with_mood, with_shared
from recommender.models.numerics.top import batch_size
from recommender.rows import Rows, Stream
from recommender.services import histories
from recommender.services.home import Home
from recommender.services.properties import filled, meeting, with_properties
from recommender.services.traversing import scorer_in_store


def recommend(home: Home, /, *users: Names, **options: Any) -> Rows[Recommendation]:
    """Films for a user, for a group, or for whoever likes and dislikes some films, each with its reasons.

    `Query` has the options. With users, `like` is tonight's mood. For `next`, it is what was just watched.
    """
    query, (state, trained), notes = Query(**options), home.current(), list[str]()
    names = list(dict.fromkeys(name for user in users for name in as_texts(user)))
    with_a_mood = bool(names and query.like and query.model != "next")
    in_store = scorer_in_store(home, state, trained, query.model)
    allowed = meeting(home.store, trained.catalogue, as_texts(query.where))
    builder = ListBuilder.of(trained, query, notes, allowed, in_store, jointly=with_a_mood or len(names) > 1)
    tonight = histories.named_films(trained, query, notes)
    tonight_ids = {trained.catalogue.index.ids[movie] for movie in tonight}
    whose = [*names, None] if with_a_mood or not names else names
    seen = histories.of_users(home, trained, whose, tonight, query, notes)

    def built(builder: ListBuilder) -> tuple[list[Any], Array]:
        """The builder's rows, and which users get popular films."""
        while True:
            scores = builder.score(seen)
            if with_a_mood:
                scores = with_mood(scores, tonight_ids)
            elif query.like and len(names) > 1:
                scores = with_shared(scores, tonight_ids)
            made = (
                builder.for_group(scores, names)
                if len(names) > 1
                else builder.for_each(scores, [*names] or [None])
            )
            rows: list[Any] = list(made)
            # A group's members can rule out most of each other's candidates.
            if (
                builder.places.start + len(rows) >= builder.places.stop
                or not scores.partial
                or not (wider := builder.widened())
            ):
                return rows, scores.blank
            builder = wider

    if query.offset + query.n <= builder.head:
        found, blank = built(builder)
    else:
        head, blank = built(builder.for_head())
        found = head[query.offset :] + built(builder.after([row.movie_id for row in head]))[0]
    rows: Rows[Any] = Rows(GroupRecommendation if len(names) > 1 else Recommendation, found, notes)

    if blank.any():
        named = f" for {listing([*compress(names, blank)])}" if names else ""
        rows.notes.append(f"There are no liked films to go on{named}, so the most popular films stand in.")
    if len(rows) < query.n:
        rows.notes.append(
            "The list ends here." if query.offset else f"Only {len(rows)} of the unseen films qualify."
        )
        if query.model == "graph":
            rows.notes.append("The walk lists only the films that its edges reach. `blend` can list any.")
    return with_properties(home.store, state, rows)


def recommend_all(home: Home, /, **options: Any) -> Stream[Recommendation]:
    """A list for every user, made as it is read."""
    from concurrent.futures import ThreadPoolExecutor

    from recommender.models.numerics.products import single_threaded_blas

    query, (state, trained), notes = Query(**options), home.current(), list[str]()
    if query.like or query.dislike or query.offset:
        refused = Option("like"), ", ", Option("dislike"), " or ", Option("offset")
        raise UsageError("Lists for all users take no ", *refused, ".")
    allowed = meeting(home.store, trained.catalogue, as_texts(query.where))
    builder, size = ListBuilder.of(trained, query, notes, allowed), len(trained.catalogue)
    groups = histories.of_everyone(home, trained, timed=trained.reads_times(query.model))
    step, score = batch_size(size), single_threaded_blas()(builder.score)
    batches = [(users[at : at + step], batch) for users, own in groups for at, batch in own.batches(step)]

    def rows() -> Iterator[Recommendation]:
        """Scoring releases the GIL, so the next batch is scored while this one's rows are built."""
        with ThreadPoolExecutor(1) as pool:
            coming = pool.submit(score, batches[0][1])
            for at, (users, _) in enumerate(batches, 1):
                scores = coming.result()
                if at < len(batches):
                    coming = pool.submit(score, batches[at][1])
                yield from builder.for_each(scores, users)

    stream = Stream(Recommendation, filled(home.store, rows()) if state.has_properties else rows(), notes)
    if state.has_properties:
        stream.show("properties")
    return stream
