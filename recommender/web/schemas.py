"""What the API takes and gives. The rows are the facade's own dataclasses."""

from dataclasses import dataclass
from typing import Annotated, Generic, Literal, TypeVar

from pydantic import BaseModel, ConfigDict, Field

T = TypeVar("T")

MAX_N = 1000
MAX_FILMS = 1000  # in one of a request's lists
MAX_GROUP = 50  # users, or names in a filter

Text = Annotated[str, Field(min_length=1, max_length=1000)]
User = Annotated[Text, Field(description="A person's name, or a loaded user's id.", examples=["1", "me"])]
Movie = Annotated[
    Text, Field(description="A title, with or without its year, or id:47, or an IMDb id.", examples=["Alien"])
]
Movies = Annotated[list[Movie], Field(max_length=MAX_FILMS)]
Names = Annotated[list[Text], Field(max_length=MAX_GROUP)]
Count = Annotated[int, Field(ge=1, le=MAX_N)]
Share = Annotated[float, Field(ge=0, le=1)]


@dataclass
class Answer(Generic[T]):
    rows: list[T]
    notes: list[str]


@dataclass
class Problem:
    detail: str


class Strict(BaseModel):
    model_config = ConfigDict(extra="forbid")  # a mistyped filter must not be a filter that is ignored


class RecommendQuery(Strict):
    user: Names = Field([], description="Repeat it for a group.")
    like: Movies = []
    dislike: Movies = []
    n: Count = 10
    model: Literal["blend", "rule", "traits", "popular"] = "blend"
    genre: Names = []
    not_genre: Names = []
    years: Text | None = Field(None, description="1990-1999, 1990s, 1995, 2000- or -1970.")
    person: Names = []
    among: Movies | None = None
    skip: Movies = []
    variety: Share = 0
    discover: Share = 0


class Person(Strict):
    user: User


class Film(Person):
    movie: Movie


class Rating(Film):
    stars: float = Field(ge=0.5, le=5, strict=True)


class Correction(Film):
    row: Text = Field(description="The title as the imported file has it. `movie` may be `none`.")
