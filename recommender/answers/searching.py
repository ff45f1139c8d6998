"""Films, people and tags for some typed words."""

from dataclasses import dataclass

import numpy as np

from loader.core.errors import require_choice
from loader.core.facts import country_name
from loader.core.messages import Message, Option
from loader.core.notes import some
from loader.core.schema import ACTOR, COUNTRY, DIRECTOR, TAG
from recommender.answers.films import Found, found
from recommender.catalogue import Catalogue
from recommender.rows import Rows

KINDS = {"person": (DIRECTOR, ACTOR), "tag": (TAG,), "country": (COUNTRY,)}
RELATIONS = {DIRECTOR: "directed by", ACTOR: "with", TAG: "tagged"}
FOLLOWED = 3  # people or tags whose films are listed
EXAMPLES = 3  # films of each


@dataclass(frozen=True)
class Named:
    kind: str  # "director", "actor", "tag" or "country"
    name: str
    movies: int
    films: tuple[str, ...]  # the best known of those


def films(catalogue: Catalogue, text: str, n: int) -> Rows[Found]:
    """By title; then those of the people and tags that have these very words; then by a mistyped title."""
    index, graph = catalogue.index, catalogue.graph
    matched: dict[int, str | None] = dict.fromkeys(index.search(text, n, typos=False))
    entities = catalogue.entities.search(text, tuple(RELATIONS), whole=True)
    for entity in entities[:FOLLOWED]:
        for movie in _best_known(catalogue, entity)[:n]:
            matched.setdefault(movie, f"{RELATIONS[graph.kind_of(entity)]} {graph.names[entity]}")
    if not matched:
        matched = dict.fromkeys(index.search(text, n))
    rows = Rows(Found, [found(catalogue, movie, how) for movie, how in list(matched.items())[: max(n, 0)]])
    if any(row.matched for row in rows):
        rows.show("matched")
    for label, option, are_people in [("People", "person", True), ("Tags", "about", False)]:
        if names := [graph.names[entity] for entity in entities if graph.is_maker[entity] == are_people]:
            listed = some(list(dict.fromkeys(names)), 5)
            rows.notes.append(Message(f"{label}: {listed}. A list takes ", Option(option, names[0]), "."))
    if not matched:
        rows.notes.append(f"No title is like {text!r}. {index.last_year_note}".rstrip())
    return rows


def names(catalogue: Catalogue, text: str, kind: str, n: int) -> Rows[Named]:
    """The last word may be only begun."""
    require_choice("kind", kind, ["film", *KINDS])
    graph, rows = catalogue.graph, Rows(Named)
    text = country_name(text) if kind == "country" and text.isupper() else text
    for entity in catalogue.entities.search(text, KINDS[kind], whole=False)[: max(n, 0)]:
        movies = _best_known(catalogue, entity)
        titles = tuple(catalogue.index.titles[movie] for movie in movies[:EXAMPLES])
        rows.append(Named(graph.kind_of(entity).name, graph.names[entity], len(movies), titles))
    return rows if rows else Rows(Named, notes=[f"No {kind} is like {text!r}."])


def _best_known(catalogue: Catalogue, entity: int) -> list[int]:
    movies = np.unique(catalogue.original[catalogue.graph.films[entity]])
    return list(movies[np.argsort(-catalogue.index.fame[movies], kind="stable")].tolist())
