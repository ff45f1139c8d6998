"""A person's entries, and the RATED, WATCHED and AFFINE edges that follow from them, in one transaction."""

from collections.abc import Iterable
from typing import Any

from loader.core.entry import Entry
from loader.core.precedence import latest_entries
from loader.core.schema import AFFINE_KINDS, USER
from recommender.store.batch import Change
from recommender.store.neo4j.connection import Reader, Transaction, from_properties, to_properties
from recommender.store.neo4j.schema import Schema
from recommender.store.neo4j.statements import replace_edges, statement
from recommender.store.protocol import LoadedUserError, Records


def names(reader: Reader, schema: Schema) -> list[str]:
    return sorted(reader.read(schema.statement("people/names"))[0]["names"])


def entries(reader: Reader, schema: Schema, user: str) -> list[Entry] | None:
    found = reader.read(schema.statement("people/entries"), userId=user)
    return list(_with_nodes(found[0]["entries"])) if found else None


def records(reader: Reader, schema: Schema) -> Records:
    return {name: entries(reader, schema, name) or [] for name in names(reader, schema)}


def edit(
    transaction: Transaction,
    user: str,
    change: Change,
    movies: list[str] | None = None,
    *,
    linked: bool = True,
) -> list[Entry]:
    """Unless `linked`, the entries are left without edges to their films."""
    among = None if movies is None else dict.fromkeys(movies, True)
    record = transaction.run_own("people/open", userId=user, movies=among).single(strict=True)
    if not record["person"]:
        raise LoadedUserError(user)
    transaction.copy_for_cut([user])
    old = _with_nodes(record["entries"])
    new = dict.fromkeys(change(list(old)))
    had = {tuple(edge): relationship for relationship, *edge in record["edges"]}
    derived, edges = _edges(old), _edges(new) if linked else set()
    # An edge that someone wrote in Cypher stays, until an entry for its film takes its place.
    entered = {movie for movie, *_ in edges}
    gone = [had[edge] for edge in had.keys() - edges if edge in derived or edge[0] in entered]
    transaction.make_stand_ins(entered)
    transaction.run_own(
        "people/edit",
        userId=user,
        oldEntries=[node for entry, node in old.items() if entry not in new],
        oldEdges=gone,
        entries=[to_properties(entry) for entry in new if entry not in old],
        edges=list(edges - had.keys()),
    )
    if transaction.state.train_id:
        refresh_affine(transaction, user)
    return list(new)


def refresh_affine(transaction: Transaction, user: str) -> None:
    if transaction.graphs.attached:  # which has no AFFINE edges
        return
    favourites = transaction.run(statement("rule/likeability"), userId=user).values()
    for kind in AFFINE_KINDS:
        own = {entity: likeability for name, entity, likeability in favourites if name == kind.name}
        places = {entity: place for place, entity in enumerate(own)}
        text = replace_edges("AFFINE", USER, kind, "likeability")
        transaction.run(text, rows=[[user, own]], targets=list(own), places=places)


def _with_nodes(found: Iterable[tuple[str, dict[str, Any]]]) -> dict[Entry, str]:
    return {from_properties(Entry, properties): node for node, properties in found}


def _edges(record: Iterable[Entry]) -> set[tuple[str, float | None, int | None, int | None]]:
    return {(movie, *entry.event.as_row()) for movie, entry in latest_entries(record).items()}
