"""The graph's nodes as py2neo models, for reading it in a notebook. Needs the `ogm` extra.

    graph = connect()
    alien = graph.match(Movie).where(title="Alien").first()
    [actor.name for actor in alien.actors]

Write through `Recommender` instead, which keeps ratings and what is derived from them in step.
"""

from pathlib import Path
from typing import Any

from loader.core.errors import UnavailableError
from recommender.services.home import default_home
from recommender.store.server import configured

try:
    from py2neo.errors import ConnectionBroken, ConnectionUnavailable, Neo4jError, ServiceUnavailable
    from py2neo.ogm import Model, Property, Related, RelatedFrom, RelatedTo, Repository
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(
        "recommender.ogm needs py2neo. Install Reelgraph's `ogm` extra: `pip install '.[ogm]'`.",
        name="py2neo",
    ) from error

__all__ = ["Actor", "Country", "Director", "Genre", "Movie", "Tag", "User", "connect"]


def connect(home: str | Path | None = None) -> Repository:
    """The Neo4j that `Recommender(home)` uses: the one that NEO4J_URI names, else the home's own."""
    server = configured(Path(home).expanduser() if home else default_home())
    if server is None:
        raise UnavailableError(
            "The py2neo classes need Neo4j, and none is configured. "
            "Run `reelgraph neo4j start`, or set NEO4J_URI."
        )
    try:
        repository = Repository(server.uri, name=server.database, auth=(server.username, server.password))
        repository.graph.evaluate("RETURN 1")  # a wrong database would otherwise fail at the first match
    except (ConnectionBroken, ConnectionUnavailable, Neo4jError, ServiceUnavailable, ValueError) as error:
        cure = "Run `reelgraph neo4j start`." if server.local else "Check it and the NEO4J_ variables."
        raise UnavailableError(f"Cannot use Neo4j: {str(error).rstrip('.')}. {cure}") from error
    return repository


class User(Model):  # type: ignore[misc]  # py2neo has no types
    __primarykey__ = "userId"

    userId = Property()
    name = Property()

    rated = RelatedTo("Movie", "RATED")  # rating, timestamp, sequence
    viewed = RelatedTo("Movie", "VIEWED")  # timestamp, sequence
    watched = RelatedTo("Movie", "WATCHED")  # timestamp, sequence
    favourites = RelatedTo("Entity", "AFFINE")  # likeability


class Movie(Model):  # type: ignore[misc]
    __primarykey__ = "movieId"

    movieId = Property()
    title = Property()
    year = Property()
    imdbId = Property()
    tmdbId = Property()
    aliases = Property()
    runtime = Property()
    language = Property()
    certificate = Property()
    plot = Property()
    votes = Property()
    average = Property()
    sameAs = Property()

    directors = RelatedFrom("Director", "DIRECTED")
    actors = RelatedFrom("Actor", "ACTED_IN")  # billing
    genres = RelatedTo("Genre", "IN_GENRE")
    tags = RelatedTo("Tag", "TAGGED")  # weight, users
    countries = RelatedTo("Country", "FROM_COUNTRY")
    perceived_as = RelatedTo("Genre", "PERCEIVED_AS")  # probability
    leads_to = RelatedTo("Movie", "LEADS_TO")  # weight
    similar = RelatedTo("Movie", "SIMILAR")  # weight
    rated_by = RelatedFrom("User", "RATED")
    viewed_by = RelatedFrom("User", "VIEWED")
    watched_by = RelatedFrom("User", "WATCHED")

    def __repr__(self) -> str:
        return f"<Movie {self.title!r} ({self.year})>" if self.year else f"<Movie {self.title!r}>"


class Entity(Model):  # type: ignore[misc]
    """What a user can have a taste for: a director, an actor or a genre."""

    name = Property()
    likes = Property()

    admirers = RelatedFrom("User", "AFFINE")
    affinities = Related("Entity", "AFFINITY")  # weight; in either direction

    @classmethod
    def wrap(cls, node: Any) -> Any:
        """py2neo gives all of a relationship's ends one class. Give each the class of its label."""
        if cls is Entity and node is not None:
            return next(kind for kind in (Director, Actor, Genre) if node.has_label(kind.__name__)).wrap(node)
        return super().wrap(node)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.name!r}>"


class Director(Entity):
    __primarykey__ = "directorId"

    directorId = Property()

    movies = RelatedTo("Movie", "DIRECTED")


class Actor(Entity):
    __primarykey__ = "actorId"

    actorId = Property()

    movies = RelatedTo("Movie", "ACTED_IN")


class Genre(Entity):
    __primarykey__ = "name"

    movies = RelatedFrom("Movie", "IN_GENRE")
    perceived_in = RelatedFrom("Movie", "PERCEIVED_AS")


class Tag(Model):  # type: ignore[misc]
    __primarykey__ = "name"

    name = Property()

    movies = RelatedFrom("Movie", "TAGGED")


class Country(Model):  # type: ignore[misc]
    __primarykey__ = "name"

    name = Property()

    movies = RelatedFrom("Movie", "FROM_COUNTRY")
