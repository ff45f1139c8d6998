"""What the API takes and gives. The rows are the facade's own dataclasses."""

from dataclasses import dataclass, field
from typing import Annotated, Any, Generic, Literal, TypeVar

from pydantic import BaseModel, ConfigDict, Field, create_model

from recommender.answers.query import OF_PAGES, OPTIONS, Form, Spec
from recommender.models.registry import MODELS

T = TypeVar("T")

MAX_N = 1000
MAX_OFFSET = 10_000
MAX_FILMS = 1000  # in one of a request's lists
MAX_GROUP = 50  # users, or names in a filter

Text = Annotated[str, Field(min_length=1, max_length=1000)]
User = Annotated[Text, Field(description="A person's name, or a loaded user's id.", examples=["1", "me"])]
Movie = Annotated[
    Text, Field(description="A title, with or without its year, or id:47, or an IMDb id.", examples=["Alien"])
]
MovieId = Annotated[Text, Field(description="A row's `movie_id`, in place of `movie`.", examples=["47"])]
Movies = Annotated[list[Movie], Field(max_length=MAX_FILMS)]
Names = Annotated[list[Text], Field(max_length=MAX_GROUP)]
Count = Annotated[int, Field(ge=1, le=MAX_N)]
Share = Annotated[float, Field(ge=0, le=1)]


@dataclass
class Answer(Generic[T]):
    rows: list[T]
    notes: list[str]


@dataclass
class Undoable(Answer[T]):
    undo: str | None  # for /api/undo; null if nothing changed


@dataclass
class Problem:
    detail: str  # all of it, in words
    cause: str | None = None
    options: dict[str, Any] = field(default_factory=dict)  # those that the cure names, with any value to try
    candidates: list[dict[str, str]] = field(default_factory=list)  # each has a `name` and an `argument`
    given: str | None = None  # the argument that a candidate would replace


class Strict(BaseModel):
    # A mistyped filter must not be a filter that is ignored. An id may be a JSON number.
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)


TYPES: dict[Form, Any] = {
    Form.COUNT: Count,
    Form.OFFSET: Annotated[int, Field(ge=0, le=MAX_OFFSET)],
    Form.SHARE: Share,
    Form.FLAG: bool,
    Form.TEXT: Text | None,
    Form.MODEL: Literal[*MODELS],
    Form.NAMES: Names,
    Form.MOVIES: Movies,
    Form.WATCHLIST: Movies | None,  # never a path, which would be one on the server
}
SPECS = {"user": Spec((), Form.NAMES, "Repeat it for a group.", None), **OPTIONS}
FIELDS: dict[str, Any] = {
    name: (TYPES[spec.form], Field(spec.default, description=spec.help)) for name, spec in SPECS.items()
}
RecommendQuery = create_model("RecommendQuery", __base__=Strict, **FIELDS)
OF_ONE_FILM: dict[str, Any] = {name: field for name, field in FIELDS.items() if name not in OF_PAGES} | {
    "user": (User | None, None),
    "movie": (Movie | None, None),
    "movie_id": (MovieId | None, None),
}
WhyQuery = create_model("WhyQuery", __base__=Strict, **OF_ONE_FILM)


class Person(Strict):
    user: User


class NewName(Person):
    name: Text


class Undo(Strict):
    undo: str = Field(description="As the answer to a change gave it.")


class UserAndMovie(Person):
    movie: Movie | None = None
    movie_id: MovieId | None = None


class Rating(UserAndMovie):
    stars: float = Field(ge=0.5, le=5, strict=True)


class Correction(UserAndMovie):
    row: Text = Field(description="Its title, or its key in `record`. `movie` may be `none`.")


class Event(UserAndMovie):
    rating: float | None = Field(None, ge=0, strict=True, description="Without one, the event is a view.")
    timestamp: int | Text | None = Field(None, description="A Unix time or a date. It tells views apart.")


class Credit(Strict):
    movie_id: Text
    name: Text
    role: Literal["actor", "director"]
    person_id: Text | None = None
    billing: int | None = None


Cell = str | bool | int | float | list[str] | None


class Batch(Strict):
    events: list[Event] = []
    movies: list[dict[str, Cell]] = Field(
        [],
        description="The columns of a table of movies. Any that Reelgraph does not know become properties.",
        examples=[
            [{"movie_id": "9001", "title": "Anora", "year": 2024, "genres": ["Comedy"], "available": True}]
        ],
    )
    credits: list[Credit] = []
    scale: float | None = Field(None, gt=0, description="The top of the rating scale, if not the load's.")
