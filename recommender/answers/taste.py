"""What a person's ratings say about them."""

from dataclasses import dataclass
from itertools import islice

from loader.core.packed import Strings
from loader.core.schema import AFFINE_KINDS
from recommender.models.ratings import Ratings
from recommender.models.traits.model import Traits
from recommender.rows import Rows
from recommender.store.protocol import Favourites
from recommender.trained import Trained

EXAMPLES = 3


@dataclass(frozen=True)
class Taste:
    kind: str  # "director", "actor", "genre" or "trait"
    name: str
    likeability: float | None = None  # the share of all of the person's liked films that are linked to it
    films: tuple[str, ...] = ()  # some of those
    place: float | None = None  # on a trait's line, from -1 to 1, with the average person at 0
    left: tuple[str, ...] = ()  # well-known films at the line's ends
    right: tuple[str, ...] = ()
    liked: int | None = None  # how many of the person's liked films are linked to it
    out_of: int | None = None  # how many of their liked films have any entity of this kind


def favourites_of(trained: Trained, history: Ratings) -> Favourites:
    """The sparse form of cypher/rule/likeability.cypher."""
    graph = trained.catalogue.graph
    affine = trained.rule.likeability(history)
    favourites: Favourites = {kind.name: {} for kind in AFFINE_KINDS}
    for entity, likeability in zip(affine.entities.values.tolist(), affine.likeability.tolist(), strict=True):
        favourites[graph.kind_of(entity).name][graph.ids[entity]] = likeability
    return favourites


def taste_rows(trained: Trained, history: Ratings, n: int) -> Rows[Taste]:
    favourites = favourites_of(trained, history)
    catalogue, own = trained.catalogue, trained.history_of(history, 0)
    graph, liked = catalogue.graph, own.movies[own.liked]
    total = len(set(catalogue.original[liked].tolist()))
    rows = Rows(Taste)
    for kind in AFFINE_KINDS:
        known = len(set(catalogue.original[liked[graph.has_any(kind)[liked]]].tolist()))
        if known < total:
            which = f"for {known:,} of the {total:,} liked films" if total > 1 else "for no liked film"
            rows.notes.append(f"{kind.table.capitalize()} are known {which}.")
        found = ((graph.find(kind, id_), likeability) for id_, likeability in favourites[kind.name].items())
        tastes = (
            (entity, share) for entity, share in found if entity is not None and entity not in graph.formats
        )
        for entity, likeability in islice(tastes, max(n, 0)):
            films = own.liked_through(entity)
            titles = tuple(catalogue.index.titles[film] for film in films[:EXAMPLES])
            rows.append(
                Taste(kind.name, graph.names[entity], likeability, titles, liked=len(films), out_of=known)
            )
    if own.watched:
        rows.notes.append("A film that was watched and not rated counts as liked.")
    if trained.traits:
        rows.extend(_trait_rows(trained.traits, catalogue.index.titles, history))
    return rows


def _trait_rows(traits: Traits, titles: Strings, history: Ratings) -> list[Taste]:
    lines, (mean,) = traits.lines, traits.place(history).means
    rows = []
    for number, (place, ends) in enumerate(zip(lines.places(mean), lines.ends, strict=True), 1):
        left, right = (tuple(titles[film] for film in end if film >= 0) for end in ends)
        rows.append(Taste("trait", f"trait {number}", place=place, left=left, right=right))
    return rows
