"""Questions about films, and about a user's taste in them."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from loader.core.errors import NotFoundError, NotReadyError, UsageError
from loader.core.messages import Option
from recommender.answers import films, searching
from recommender.answers import starters as starting
from recommender.answers.arguments import MovieId, Names, User, as_text, as_texts, one_movie, resolve_and_note
from recommender.answers.films import Details, Found, Overview, Similar
from recommender.answers.genres import GenreView, genre_views
from recommender.answers.predictions import Prediction, predictions
from recommender.answers.query import Query
from recommender.answers.taste import Taste, taste_rows
from recommender.rows import Rows
from recommender.services.home import Home
from recommender.services.properties import meeting, with_properties

if TYPE_CHECKING:
    from loader.tables.files import Location


def film(home: Home, movie: str | None = None, *, movie_id: MovieId = None) -> Rows[Details]:
    """One film, with all that is known of it."""
    state, catalogue = home.catalogue()
    row = films.details(
        catalogue, int(catalogue.original[catalogue.index.resolve(one_movie(movie, movie_id))])
    )
    return with_properties(home.store, state, catalogue, Rows(Details, [row]))


def predict(
    home: Home,
    user: User | None = None,
    movie: str | None = None,
    *,
    movie_id: MovieId = None,
    pairs: Location | None = None,
) -> Rows[Prediction]:
    """The stars that a user would give a movie, or each of a table's `pairs`, in its order."""
    trained = home.trained()
    index, notes = trained.catalogue.index, list[str]()
    has_movie = movie is not None or movie_id is not None
    if pairs is None and user is not None and has_movie:
        asked = [(as_text(user), index.resolve(one_movie(movie, movie_id)))]
    elif pairs is not None and user is None and not has_movie:
        from loader.formats.lists import read_pairs

        asked = read_pairs(pairs, index, lambda name: home.store.history(name) is not None, notes)
    else:
        raise UsageError("Give a user and a movie, or else ", Option("pairs"), ".")
    return Rows(Prediction, predictions(trained, asked, partial(home.ratings, trained)), notes)


def similar(
    home: Home,
    movie: str | None = None,
    *,
    movie_id: MovieId = None,
    n: int = 10,
    where: Names | Mapping[str, object] = (),
) -> Rows[Similar]:
    """The films most like this one."""
    query, (state, trained), notes = Query(n=n, where=where), home.current(), list[str]()
    (taken,) = resolve_and_note(trained.catalogue.index, [one_movie(movie, movie_id)], "Similar to", notes)
    allowed = meeting(home.store, trained.catalogue, as_texts(query.where), notes)
    rows = Rows(Similar, films.similar_films(trained, taken, n, allowed), notes)
    return with_properties(home.store, state, trained.catalogue, rows)


def search(home: Home, text: str, *, n: int = 10, kind: str = "film") -> Rows[Any]:
    """The films whose titles, people or tags fit some words: the best fit first, then the best known.

    With `kind` "person", "tag" or "country", the rows are those, and not films.
    """
    state, catalogue = home.catalogue()
    if kind != "film":
        return searching.names(catalogue, as_text(text), kind, n)
    return with_properties(home.store, state, catalogue, searching.films(catalogue, as_text(text), n))


def starters(
    home: Home, user: User | None = None, *, n: int = 12, skip: Names = (), genre: Names = ()
) -> Rows[Found]:
    """Well-known films for a newcomer to rate. They follow the user's own, and the unknown ones in `skip`."""
    trained, query, history = home.trained(), Query(n=n, genre=genre), dict[int, float]()
    catalogue = trained.catalogue
    if user is not None:
        with suppress(NotFoundError):
            history = home.history(trained, as_text(user))[1]
    passed = np.array([catalogue.index.resolve(movie) for movie in as_texts(skip)], int)
    allowed = query.filtered(catalogue, []).get("genre", np.ones(len(catalogue), bool))
    movies = starting.starters(trained, history, passed, allowed, n)
    return Rows(Found, [films.found(catalogue, movie) for movie in movies.tolist()])


def overview(home: Home) -> Rows[Overview]:
    """What there is to filter by, the people to watch with, and the models that are trained."""
    trained = None
    with suppress(NotReadyError):
        trained = home.trained()
    return Rows(Overview, [films.overview_of(home.catalogue()[1], trained, home.store.people())])


def taste(home: Home, user: User, *, n: int = 5) -> Rows[Taste]:
    """A user's `n` favourite directors, actors and genres, and their place on each leading trait."""
    trained = home.trained()
    return taste_rows(trained, home.ratings(trained, as_text(user)), n)


def genres(
    home: Home,
    movie: str | None = None,
    *,
    movie_id: MovieId = None,
    unlabeled: bool = False,
    surprising: bool = False,
    model: str = "ridge",
    n: int | None = None,
) -> Rows[GenreView]:
    """Listed genres beside the audience's: for a movie, those that list none, surprises, or all."""
    trained = home.trained()
    at = (
        None
        if movie is None and movie_id is None
        else trained.catalogue.index.resolve(one_movie(movie, movie_id))
    )
    views = list(genre_views(trained, model, at, unlabeled=unlabeled, surprising=surprising, n=n))
    none = "Every movie lists a genre." if unlabeled else "No well-rated film is a surprise."
    return Rows(GenreView, views, [] if views else [none])
