"""The histories that lists are made from."""

from collections.abc import Sequence
from itertools import count

import numpy as np

from loader.core.errors import NotFoundError, UsageError
from loader.core.messages import Message, Option
from recommender.answers.arguments import as_texts, resolve_and_note
from recommender.answers.query import Query
from recommender.models.ratings import Ratings
from recommender.models.times import DAY, DIARY
from recommender.services.home import Home
from recommender.trained import Trained

LIKED = 5.0  # the stars of a film in `like`

Histories = dict[str | None, dict[int, float]]  # None is someone without a name


def named_films(trained: Trained, query: Query, notes: list[str]) -> dict[int, float]:
    """The films of `like`, in their order, and those of `dislike`, as stars."""
    if not (query.like or query.dislike):
        return {}
    index = trained.catalogue.index
    liked = resolve_and_note(index, as_texts(query.like), "Liked", notes)
    disliked = set(resolve_and_note(index, as_texts(query.dislike), "Disliked", notes))
    if both := disliked.intersection(liked):
        raise UsageError(f"{index.label(both.pop())} cannot be both liked and disliked.")
    in_order = reversed(dict.fromkeys(reversed(liked)))  # a film that is named twice stands at its last place
    return dict.fromkeys(in_order, LIKED) | dict.fromkeys(disliked, min(1.0, trained.like_from - 0.25))


def stored(home: Home, trained: Trained, users: Sequence[str], query: Query, notes: list[str]) -> Histories:
    """Each user's films, under their name as it is stored."""
    return dict(_history(home, trained, user, query, notes) for user in users)


def with_named(
    home: Home, trained: Trained, users: Histories, named: dict[int, float], query: Query, notes: list[str]
) -> Ratings:
    """Each user's films, and the `named` ones."""
    histories = [history | named for history in users.values()]
    if not trained.reads_times(query.model):
        return Ratings.of(histories, len(trained.catalogue))
    times = [{} if user is None else home.times(trained, user) for user in users]
    if query.model == "next":
        just_watched = [movie for movie, stars in named.items() if stars == LIKED]
        for own in times:
            own.update(zip(just_watched, count(max(own.values(), default=0) + 1), strict=False))
        for user, history, own in zip(users, histories, times, strict=True):
            notes += _doubts(user, own) if user and history else []
    return Ratings.of(histories, len(trained.catalogue), times)


def of_everyone(home: Home, trained: Trained, *, timed: bool) -> list[tuple[list[str], Ratings]]:
    """The ids and histories of the data's users, and those of the people."""
    dataset, people = home.store.read(timed=timed), home.store.people()
    home.store.state().require_load(trained.load_id)
    # The bulk read has only ratings and views, and people also have films that they merely saw.
    loaded = np.flatnonzero(~dataset.user_ids.isin(people))
    in_bulk = trained.catalogue.ratings_in(dataset, by_arrival=timed).take(loaded)
    histories = [home.history(trained, person)[1] for person in people]
    times = [home.times(trained, person) for person in people if timed]
    return [
        (dataset.user_ids[loaded].tolist(), in_bulk),
        (people, Ratings.of(histories, in_bulk.n_movies, times)),
    ]


def _doubts(user: str, times: dict[int, float]) -> list[str]:
    """What makes the order of a history unsure."""
    if not times:
        return [f"No film of {user} has a date, so the list follows no order."]
    last = max(times.values()) // 1
    if (tied := sum(time >= last for time in times.values())) > DIARY and not last % DAY:
        cause = f"The last {tied:,} films of {user} have the same date, so they count in file order. "
        return [
            Message(cause, "If that is not the order of viewing, name the last with ", Option("like"), ".")
        ]
    return []


def _history(
    home: Home, trained: Trained, user: str, query: Query, notes: list[str]
) -> tuple[str, dict[int, float]]:
    try:
        return home.history(trained, user)
    except NotFoundError as error:
        if not query.or_popular:
            instead = " ", Option("or_popular", True), " lists popular films instead."
            raise NotFoundError(error.cause, cure=[error.cure, *instead], given=user) from None
        notes.append(f"Nobody called {user!r} has rated or watched anything here yet.")
        return user, {}
