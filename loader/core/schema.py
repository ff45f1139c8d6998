"""The graph's kinds of node and a movie's columns. Tables, stores and Cypher take their names from here."""

import re
from dataclasses import dataclass

# Columns and their pandas types. In Neo4j a column is a property in camel case: imdb_id is imdbId.
FACT_COLUMNS = {
    "runtime": "Int32",  # minutes
    "language": "string",  # in English; of several, with bars between them, the main one is first
    "certificate": "string",
    "plot": "string",
    "votes": "Int64",  # outside votes: how many have rated it elsewhere, such as on IMDb
    "average": "Float64",  # of those votes, on their own scale
}
MOVIE_COLUMNS = {
    "movie_id": "string",
    "title": "string",  # as people write it: "The Matrix"
    "year": "Int32",
    "imdb_id": "string",  # seven digits or more, without "tt"
    "tmdb_id": "string",
    "aliases": "object",  # a list of other titles
    **FACT_COLUMNS,
}
RATING_COLUMNS = {
    "user_id": "category",
    "movie_id": "category",
    "rating": "float32",  # stars, 0.5 to 5; NaN for a view
    "timestamp": "Int64",  # seconds since 1970
    "sequence": "Int64",  # orders a user's events of one second: the row in the file, or an `arrival`
}
FORMATS = ("imax",)  # listed among the genres, but they say how a film was shown, which is nobody's taste
LIKES = -1.0  # in place of the top of a scale, for ratings that were likes and dislikes


@dataclass(frozen=True)
class Node:
    label: str
    key: str  # the property that identifies one


@dataclass(frozen=True)
class Kind(Node):
    """A kind of *entity*: a node that movies are linked to."""

    relationship: str
    # A maker is someone who worked on a film. They have an id as well as a name, and their edge points
    # to the movie. Any other entity has only a name, and the movie's edge points to it.
    is_maker: bool = False
    link_properties: tuple[str, ...] = ()  # whole numbers on the edge
    is_replaced: bool = False  # whether a film's added links take the place of its old ones, or join them

    @property
    def name(self) -> str:
        return self.label.lower()

    @property
    def table(self) -> str:
        """The plural: "genres", "countries"."""
        return re.sub("y$", "ie", self.name) + "s"

    @property
    def id_column(self) -> str:
        return "person_id" if self.is_maker else self.name

    @property
    def name_column(self) -> str:
        return "name" if self.is_maker else self.name

    @property
    def columns(self) -> dict[str, str]:
        """Of its table, which has a row for each link."""
        text = dict.fromkeys(["movie_id", self.id_column, self.name_column], "string")
        return text | dict.fromkeys(self.link_properties, "Int32")


USER = Node("User", "userId")
MOVIE = Node("Movie", "movieId")

DIRECTOR = Kind("Director", "directorId", "DIRECTED", is_maker=True)
ACTOR = Kind("Actor", "actorId", "ACTED_IN", is_maker=True, link_properties=("billing",))
GENRE = Kind("Genre", "name", "IN_GENRE", is_replaced=True)
# A tag's weight is the number of `users` who gave it to the film, and 1 more if a source has it as a keyword.
TAG = Kind("Tag", "name", "TAGGED", link_properties=("weight", "users"))
COUNTRY = Kind("Country", "name", "FROM_COUNTRY", is_replaced=True)
AFFINE_KINDS = (DIRECTOR, ACTOR, GENRE)  # those that the rule finds a user's favourites among
KINDS = (*AFFINE_KINDS, TAG, COUNTRY)  # trained models number the entities in this order, so add at the end
