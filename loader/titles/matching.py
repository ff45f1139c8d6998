"""The one title matcher: for imported rows, joined sources, MOVIE arguments and search."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, islice
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from loader.core.entry import Identity
from loader.core.errors import Candidate, NotFoundError
from loader.core.messages import Command, Message
from loader.core.packed import Array, Strings
from loader.titles.fame import expected_by_votes
from loader.titles.identity import film_numbers, id_clash
from loader.titles.likeness import Likeness, likeness, parts
from loader.titles.names import Names
from loader.titles.parsing import FILLERS, SHORT_FORMS, key, parse, strict_key, words
from loader.titles.search import fits

if TYPE_CHECKING:
    import pandas as pd

_IMDB_ID = re.compile(r"(?:tt)?0*([1-9]\d*)", re.IGNORECASE)
_IMDB_ARGUMENT = re.compile(r"tt\d{5,}", re.IGNORECASE)
_BARE_YEAR = re.compile(r"(.*[^\s,]),? +((?:18|19|20)\d\d)")
_SHORTENINGS = {Likeness.PREFIX, Likeness.SUBTITLE, Likeness.WORDING}
_ALSO = 3  # other candidates that a doubt names
_DOUBLES = 2  # spare results of a search, in place of films that the catalogue lists twice
_MOST_OFFERED = 100  # near misses; a common word has thousands
_FEW_NAMESAKES = 2
_OVERSHADOWED = 3  # times the ratings, for a series to be meant rather than the film that has just its name
_OBSCURE = 10  # times the fame, for a film to be meant rather than its namesake
_LITTLE_KNOWN = 0.02  # of the most rated film's ratings
_LIKELY_YEARS = 3  # a festival film can take this long to be released; a remake takes longer


class Match(NamedTuple):
    movie: int | None  # None unless the match can be trusted
    likely: int | None = None  # a probable film, when `movie` is None
    doubt: str = ""  # what was loose; empty for an id or an exact match


class _Fit(NamedTuple):
    movie: int
    doubt: str = ""
    trusted: bool = True
    likeness: Likeness | None = None  # how the titles differ, if that is the whole doubt

    @classmethod
    def by(cls, like: Likeness, movie: int, trusted: bool) -> _Fit:
        return cls(movie, like.value, trusted, like)


@dataclass(frozen=True, eq=False)
class TitleIndex:
    """A catalogue's titles, years and ids. A *movie* is a row number of `Dataset.movies`."""

    ids: Strings
    titles: Strings
    imdb_ids: Strings  # "" for missing
    tmdb_ids: Strings
    years: Array  # 0 for missing
    popularity: Array  # number of ratings
    names: Names
    imdb_order: Array  # the movies, sorted by that id
    tmdb_order: Array
    by_votes: Array | None = None  # the ratings that each movie's outside votes stand for, if any has votes

    @classmethod
    def build(cls, movies: pd.DataFrame, popularity: Array | None = None) -> TitleIndex:
        ids, titles, imdb_ids, tmdb_ids = (
            movies[column].to_numpy(object, na_value="").tolist()
            for column in ("movie_id", "title", "imdb_id", "tmdb_id")
        )
        counts = np.zeros(len(ids), np.int64) if popularity is None else np.asarray(popularity, np.int64)
        votes = movies["votes"].to_numpy(np.int64, na_value=0) if "votes" in movies else counts[:0]
        return cls(
            Strings.of(ids),
            Strings.of(titles),
            Strings.of(imdb_ids),
            Strings.of(tmdb_ids),
            movies["year"].to_numpy(np.int32, na_value=0),
            counts,
            Names.build(titles, movies["aliases"].tolist()),
            _order(imdb_ids),
            _order(tmdb_ids),
            expected_by_votes(votes, counts) if votes.any() else None,
        )

    @cached_property
    def positions(self) -> dict[str, int]:
        """By id."""
        return dict(zip(self.ids, range(len(self.ids)), strict=True))

    @cached_property
    def fame(self) -> Array:
        """Each movie's ratings, or those that its outside votes stand for if they are more."""
        return self.popularity if self.by_votes is None else np.maximum(self.popularity, self.by_votes)

    def label(self, movie: int) -> str:
        title, year = self.titles[movie], self.years.item(movie)
        return f"{title} ({year})" if year else title

    def identity(self, movie: int) -> Identity:
        """Without a year, the catalogue's word that two movies differ outweighs a shared title."""
        year = int(self.years[movie])
        title = self.titles[movie] if year else ""
        return Identity(title, year or None, self.imdb_ids[movie] or None, self.tmdb_ids[movie] or None)

    def originals(self) -> Array:
        """For each movie, the most rated of those that are the same film."""
        films = np.array(film_numbers([self.identity(movie) for movie in range(len(self.ids))]), np.int64)
        most_rated_first = np.argsort(-self.popularity, kind="stable")
        numbers, first = np.unique(films[most_rated_first], return_index=True)
        return most_rated_first[first[numbers.searchsorted(films)]]

    def is_little_known(self, movie: int) -> bool:
        """Whoever types a bare "Parasite" hardly means the film of 1982."""
        return bool(self.years[movie] and self.fame[movie] < _LITTLE_KNOWN * self._most_ratings)

    @cached_property
    def last_year(self) -> int:
        return int(self.years.max(initial=0))

    @cached_property
    def _most_ratings(self) -> int:
        return int(self.popularity.max(initial=0))

    @property
    def last_year_note(self) -> str:
        """A sentence on why a recent film may be missing; empty for a catalogue without years."""
        return f"The catalogue ends in {self.last_year}." if self.last_year else ""

    @staticmethod
    def is_id(text: str) -> bool:
        """Whether an argument is `id:47` or `tt0114369`, and so no title."""
        return text.strip().startswith("id:") or bool(_IMDB_ARGUMENT.fullmatch(text.strip()))

    def match(
        self,
        title: str,
        year: int | None = None,
        imdb_id: str | None = None,
        tmdb_id: str | None = None,
        aliases: Sequence[str] = (),
    ) -> Match:
        """The movie that a row from elsewhere means: by its ids, else by its titles and year."""
        row = Identity(title, year, _imdb_digits(imdb_id or ""), (tmdb_id or "").strip())
        if movies := _with_id(self.imdb_ids, self.imdb_order, row.imdb_id):
            return Match(self._most_rated(movies)[0])
        movies = _with_id(self.tmdb_ids, self.tmdb_order, row.tmdb_id)
        found = self._distinct(map(_Fit, movies))[:1] or self._best_fits(title, year, aliases)
        if not (found := self._checked_by_ids(row, found)):
            return Match(None)
        (movie, doubt, trusted, _), *others = found
        if trusted and others:
            also = "; ".join(self.label(other.movie) for other in others[:_ALSO])
            return Match(None, movie, f"{len(found)} films fit, such as {also}")
        dated = year or row.imdb_id or row.tmdb_id or str(self.years[movie]) in title
        if not (doubt or dated) and self.is_little_known(movie):
            doubt = "no year, and the film is little known"
        return Match(movie, None, doubt) if trusted else Match(None, movie, doubt)

    def resolve(self, text: str) -> int:
        """The movie that an argument means: a title with or without its year, `id:47` or `tt0114369`."""
        text = text.strip()
        if text.startswith("id:"):
            if (movie := self.positions.get(text.removeprefix("id:").strip())) is None:
                raise NotFoundError(
                    f"No movie has {text}.", cure=["Find its id with ", Command("search"), "."]
                )
            return movie
        if _IMDB_ARGUMENT.fullmatch(text):
            if (movie := self.match("", imdb_id=text).movie) is None:
                raise NotFoundError(
                    f"No movie has the IMDb id {text}. {self.last_year_note}".strip(), cure="Try its title."
                )
            return movie

        found = self._best_fits(text)
        if found and self.by_votes is not None:  # IMDb has an obscure namesake for most short titles
            found = [fit for fit in found if _OBSCURE * self.fame[fit.movie] >= self.fame[found[0].movie]]
        movies = [fit.movie for fit in found]
        if any(fit.trusted for fit in found) and len(movies) > 1:
            cause = f'"{text}" fits {len(movies)} movies.'
            raise NotFoundError(
                cause, cure="Give the year or the id:", candidates=self._offered(movies), given=text
            )
        # Unlike a row of a file, a misspelled argument can be typed again, so it is not guessed at.
        if movies and found[0].trusted and found[0].likeness is not Likeness.SPELLING:
            return movies[0]
        closest = next(filter(len, self._grades(text)), ())
        near = self._most_rated({*movies, *map(int, closest)})
        if (movie := self.ids.find(text)) is not None:  # an id, given as if it were a title
            near = [movie, *(other for other in near if other != movie)]
        cure = "Did you mean:" if near else Message("Try ", Command("search"), " with fewer words.")
        cause = f'No movie is called "{text}". {self.last_year_note}'.strip()
        raise NotFoundError(cause, cure=cure, candidates=self._offered(near[:_MOST_OFFERED]), given=text)

    def search(self, text: str, n: int, *, typos: bool = True) -> list[int]:
        """Up to `n` movies for some typed words: the best fit first, then the best known."""
        ranked = (
            movies[np.argsort(-self.fame[movies], kind="stable")] for movies in self._grades(text, typos)
        )
        n = min(max(n, 0), len(self.ids))
        movies = list(islice(_once(map(int, chain.from_iterable(ranked))), n + _DOUBLES))
        return [movies[at] for at in self._first_of_each_film(movies)[:n]]

    def _grades(self, text: str, typos: bool = True) -> Iterator[Array]:
        title, year = self._title_and_year(text)
        if year:
            for movies in fits(self.names, title, typos):
                yield from (movies[abs(self.years[movies] - year) == gap] for gap in (0, 1))
        yield from fits(self.names, title, typos)

    def _title_and_year(self, text: str) -> tuple[str, int | None]:
        """Take the year off "Heat (1995)" and "Heat 1995", but not off "Blade Runner 2049"."""
        title, year, _ = parse(text)
        if not year and (dated := _BARE_YEAR.fullmatch(title)) and not self.names.with_key(key(title)):
            return parse(dated[1]).title, int(dated[2])
        return title, year

    def _best_fits(self, text: str, year: int | None = None, aliases: Sequence[str] = ()) -> list[_Fit]:
        """The different films that fit best, and equally well, the most rated first."""
        title, bracketed, others = parse(text)
        year = year or bracketed
        if not year:
            title, year = self._title_and_year(text)
        if others:  # the catalogue may keep these brackets as part of the title
            others = (*others, text)
        titles = [name for name in (title, *aliases, *others) if name]
        named = [name for each in titles for name in self.names.with_key(key(each))]
        exact = [name for name in named if not year or self.years[self.names.movies[name]] == year]
        if exact:
            movies = self._closest(title, exact, dated=bool(year))
            if not year:
                movies += self._overshadowing(title, movies)
            spellings = set(map(strict_key, titles))
            if not any(strict_key(self.names.texts[name]) in spellings for name in exact):
                return self._distinct(_Fit.by(Likeness.SPELLING, movie, trusted=False) for movie in movies)
            return self._distinct(map(_Fit, movies))

        found = [*self._misdated(title, named, year or 0), *self._loose(titles, year)]
        # "Kill Bill: Vol. 2" is never trusted as "Kill Bill", but it makes "Vol. 1" a guess.
        rivals = [fit for fit in found if fit.trusted or fit.likeness is Likeness.INSTALMENT]
        probable = [fit for fit in found if fit.likeness is not Likeness.RESEMBLANCE]
        return self._distinct(rivals or probable or found)

    def _closest(self, title: str, named: list[int], dated: bool) -> list[int]:
        """Of the movies with these names: a main title beats an alias, and "Heat" beats "The Heat"."""
        named = [name for name in named if not self.names.is_alias[name]] or named
        movies = [int(self.names.movies[name]) for name in named]
        if len(movies) == 1:
            return movies
        typed = words(title)
        literal = [m for m, name in zip(movies, named, strict=True) if words(self.names.texts[name]) == typed]
        if not literal:
            return movies
        # People drop articles: with no year, "Godfather" must not slip past "The Godfather" to a lesser film.
        best = self.fame[literal].max()
        return literal if dated else [m for m in movies if m in literal or self.fame[m] > 10 * best]

    def _overshadowing(self, title: str, movies: list[int]) -> list[int]:
        """Far better known films that add a subtitle to this title: "Lord of the Rings" is no cartoon."""
        names = self.names.with_key_prefix(key(title))
        best = self.fame[movies].max()
        names = names[self.fame[self.names.movies[names]] > _OVERSHADOWED * best]
        return [
            int(self.names.movies[name])
            for name in names.tolist()
            if likeness(title, self.names.texts[name]) is Likeness.SUBTITLE
        ]

    def _misdated(self, title: str, named: list[int], year: int) -> Iterator[_Fit]:
        """The movies that have the very title, but not the year."""
        movies = self.names.movies[named].tolist()
        adjacent = [name for name, m in zip(named, movies, strict=True) if abs(self.years[m] - year) == 1]
        for movie in self._closest(title, adjacent, dated=True):
            # A title that many films have may also belong to one that the catalogue lacks.
            yield _Fit(movie, "year differs by one", trusted=len(set(movies)) <= _FEW_NAMESAKES)
        for movie in movies:
            gap = abs(self.years[movie] - year)
            if not self.years[movie]:
                yield _Fit(movie, "the catalogue has no year", trusted=len(set(movies)) == 1)
            elif 1 < gap <= _LIKELY_YEARS:
                yield _Fit(movie, f"year differs by {gap}", trusted=False)

    def _loose(self, titles: list[str], year: int | None) -> Iterator[_Fit]:
        """The movies of about that year whose titles are like one of these."""
        for title in titles:
            names = self._similar_names(title)
            if year:
                names = names[abs(self.years[self.names.movies[names]] - year) <= 1]
            for name in np.unique(names).tolist():
                movie, text = int(self.names.movies[name]), self.names.texts[name]
                if key(text) == key(title) or not (like := likeness(title, text)):
                    continue
                if not year:
                    # With no year to confirm it, a longer title may be a sequel: "Alien: Romulus".
                    shortened = like in _SHORTENINGS and len(title) < len(text)
                    yield _Fit.by(like, movie, shortened or like is Likeness.SMALL_WORDS)
                elif self.years[movie] == year:
                    yield _Fit.by(like, movie, like.convinces)
                elif like.convinces:
                    yield _Fit(movie, f"{like.value}, year differs by one", trusted=False)

    def _similar_names(self, title: str) -> Array:
        """A cheap superset of the names worth comparing: a rare word, an opening or a part in common."""
        telling = [word for word in words(title) if word not in FILLERS and word not in SHORT_FORMS]
        rarest = sorted(filter(len, map(self.names.with_word, telling)), key=len)[:2]
        opening = self.names.with_key_prefix(key(title)[:4])
        pieces = chain.from_iterable(self.names.with_key(key(part)) for part in parts(title))
        return np.concatenate([*rarest, opening, np.fromiter(pieces, np.int64)])

    def _checked_by_ids(self, row: Identity, found: list[_Fit]) -> list[_Fit]:
        """A film with another id than the row's is at most likely: the sites merge ids now and then."""
        clashes = [id_clash(row, self.identity(fit.movie)) for fit in found]
        pairs = list(zip(found, clashes, strict=True))
        return [fit for fit, clash in pairs if not clash] or [
            _Fit(fit.movie, f"{clash} id differs", trusted=False) for fit, clash in pairs if fit.trusted
        ]

    def _distinct(self, found: Iterable[_Fit]) -> list[_Fit]:
        """Most rated first, and a film that the catalogue lists twice only once."""
        ranked = sorted(found, key=lambda fit: -self.fame[fit.movie])
        return [ranked[at] for at in self._first_of_each_film([fit.movie for fit in ranked])]

    def _first_of_each_film(self, movies: list[int]) -> list[int]:
        """Positions in `movies`."""
        if len(movies) < 2:
            return list(range(len(movies)))
        different = list(dict.fromkeys(movies))
        first: dict[int, int] = {}
        for movie, film in zip(different, film_numbers(list(map(self.identity, different))), strict=True):
            first.setdefault(film, movies.index(movie))
        return list(first.values())

    def _most_rated(self, movies: Iterable[int]) -> list[int]:
        return sorted(movies, key=lambda movie: (-self.fame[movie], movie))

    def _offered(self, movies: list[int]) -> list[Candidate]:
        return [Candidate(self.label(movie), f"id:{self.ids[movie]}") for movie in movies]


def _once(movies: Iterable[int]) -> Iterator[int]:
    seen = set()
    for movie in movies:
        if movie not in seen:
            seen.add(movie)
            yield movie


def _imdb_digits(text: str) -> str:
    digits = _IMDB_ID.fullmatch(text.strip())
    return digits[1].zfill(7) if digits else ""


def _order(ids: list[str]) -> Array:
    return np.array(sorted(range(len(ids)), key=ids.__getitem__), np.int32)


def _with_id(ids: Strings, order: Array, wanted: str | None) -> list[int]:
    if not wanted:
        return []
    first = bisect_left(order.data, wanted, key=ids.__getitem__)
    return list(order.data[first : bisect_right(order.data, wanted, first, key=ids.__getitem__)])
