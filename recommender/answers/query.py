"""The options of a list, declared once. Python, the command line and the API all take them from here."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from enum import Enum, auto
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from loader.core.errors import UsageError, require_choice
from loader.core.messages import Option
from loader.core.packed import Array
from recommender.answers import filters
from recommender.answers.arguments import Names, as_texts
from recommender.catalogue import Catalogue
from recommender.models.registry import MODELS

if TYPE_CHECKING:
    import pandas as pd


class Form(Enum):
    """What an option takes. The CLI and the API each have a type for each of these."""

    COUNT = auto()
    OFFSET = auto()
    SHARE = auto()  # from 0 to 1
    FLAG = auto()
    TEXT = auto()
    MODEL = auto()
    NAMES = auto()
    MOVIES = auto()
    WATCHLIST = auto()  # a file, or movies


class Spec(NamedTuple):
    default: Any
    form: Form
    help: str
    allows: filters.Filter | None


def _option(default: Any, form: Form, help: str, allows: filters.Filter | None = None) -> Any:
    return field(default=default, metadata={"spec": Spec(default, form, help, allows)})


@dataclass(frozen=True)
class Query:
    like: Names = _option(
        (), Form.MOVIES, "A film that you like, or with a user, tonight's mood. For next, just watched."
    )
    dislike: Names = _option((), Form.MOVIES, "A film that you dislike.")
    n: int = _option(10, Form.COUNT, "How many rows.")
    offset: int = _option(0, Form.OFFSET, "Leave out this many rows, for the next page.")
    model: str = _option("blend", Form.MODEL, f"One of {', '.join(MODELS)}.")
    about: str | None = _option(None, Form.TEXT, "Only films whose tags or plot have these words.")
    genre: Names = _option(
        (), Form.NAMES, "Only films of this genre. Horror|Comedy is either.", filters.genre
    )
    not_genre: Names = _option((), Form.NAMES, "No films of this genre.", filters.not_genre)
    years: str | int | tuple[int, int] | None = _option(
        None, Form.TEXT, "Only these years: 1990-1999, 1990s, 1995, 2000- or -1970.", filters.years
    )
    runtime: str | int | tuple[int, int] | None = _option(
        None, Form.TEXT, "Only films of this many minutes: -120, 90-120 or 150-.", filters.runtime
    )
    country: Names = _option(
        (), Form.NAMES, "Only films from this country, or one of these.", filters.country
    )
    language: Names = _option(
        (), Form.NAMES, "Only films in this language, or one of these.", filters.language
    )
    person: Names = _option((), Form.NAMES, "Only films with this director or actor.", filters.person)
    among: Sequence[str] | str | Path | pd.DataFrame | None = _option(
        None, Form.WATCHLIST, "Only the films in this watchlist.", filters.among
    )
    skip: Names = _option((), Form.MOVIES, "Not this film, this time.", filters.skip)
    where: Names | Mapping[str, object] = _option(
        (), Form.NAMES, "Only films whose own column fits: available=true, price<5, tier!=premium."
    )
    variety: float = _option(0.0, Form.SHARE, "0 to 1: fewer films of one franchise or director.")
    discover: float = _option(0.0, Form.SHARE, "0 to 1: from the canon to less obvious films.")
    reasons: bool = _option(True, Form.FLAG, "Say why. Lists for all users are quicker without.")
    you: str | None = _option(
        None, Form.TEXT, 'The user whom reasons call "you". Default: the only one, or else the one named me.'
    )
    or_popular: bool = _option(False, Form.FLAG, "For a user who is unknown, list popular films.")

    def __post_init__(self) -> None:
        require_choice("model", self.model, MODELS)
        if isinstance(self.where, Mapping):
            object.__setattr__(self, "where", [f"{name}={value}" for name, value in self.where.items()])
        if self.offset < 0:
            raise UsageError(Option("offset"), " cannot be negative.")
        for name, value in vars(self).items():
            if value is (spec := OPTIONS[name]).default:
                continue
            if spec.form in (Form.NAMES, Form.MOVIES):
                object.__setattr__(self, name, as_texts(value))
            if spec.form is Form.COUNT and value < 1:
                raise UsageError(Option(name), " is 1 or more.")
            if spec.form is Form.SHARE and not 0 <= value <= 1:
                raise UsageError(Option(name), " goes from 0 to 1.")

    def filtered(self, catalogue: Catalogue, notes: list[str]) -> dict[str, Array]:
        """For each filter in use that the catalogue alone can judge, the movies that pass it."""
        marks = {}
        for name, value in vars(self).items():
            if value is (spec := OPTIONS[name]).default:
                continue
            # An empty watchlist allows nothing, where any other empty filter allows everything.
            if spec.allows and (value is not None if spec.form is Form.WATCHLIST else value or value == 0):
                marks[name] = spec.allows(catalogue, value, notes)
        return marks


OPTIONS: dict[str, Spec] = {each.name: each.metadata["spec"] for each in fields(Query)}
OF_PAGES = ("n", "offset", "variety", "reasons")  # these shape a list, and say nothing of one film's score
