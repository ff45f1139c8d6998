"""What was added to a graph, or written to it in Cypher, read out before the graph is deleted."""

from dataclasses import replace
from typing import Any

from loader.core.dataset import Dataset
from loader.core.schema import KINDS, MOVIE, USER
from loader.join.adding import only_films
from recommender.store.neo4j import bulk, digests, films
from recommender.store.neo4j.connection import Connection
from recommender.store.neo4j.schema import RETIRED, Schema
from recommender.store.neo4j.statements import statement
from recommender.store.protocol import Dropped

# What Reelgraph itself writes: each label's properties, and from each label the types of edge, with theirs.
ON_NODES = {RETIRED.node(kind).label: [kind.key, "name", "likes", "reelgraph"] for kind in KINDS}
ON_NODES[RETIRED.node(USER).label] = [USER.key, "name", "reelgraph", digests.PROPERTY]
_LINKS = {kind: {kind.relationship: list(kind.link_properties)} for kind in KINDS}
_OF_USERS = {
    "RATED": ["rating", "timestamp", "sequence"],
    "VIEWED": ["timestamp", "sequence"],
    "AFFINE": ["likeability"],
}
_OF_MOVIES = {"LEADS_TO": ["weight"], "SIMILAR": ["weight"], "PERCEIVED_AS": ["probability"]}
_OF_MOVIES |= {kind.relationship: list(kind.link_properties) for kind in KINDS if not kind.is_maker}
EDGES = {
    USER.label: _OF_USERS,
    RETIRED.node(USER).label: _OF_USERS,
    RETIRED.node(MOVIE).label: _OF_MOVIES,
    **{RETIRED.node(kind).label: _LINKS[kind] | {"AFFINITY": ["weight"]} for kind in KINDS if kind.is_maker},
}


def from_retired(connection: Connection) -> Dropped:
    """A user or a film that differs from its load, or has no digest to tell by, is taken whole."""
    old = with_properties(connection, RETIRED)
    ids, loaded = (
        old.movies["movie_id"].tolist(),
        dict(connection.read(statement("load/digests"))[0]["digests"]),
    )
    changed = [movie for movie, now in zip(ids, digests.of_films(old), strict=True) if loaded[movie] != now]
    strange = [
        *connection.read(statement("load/strange_nodes"), properties=ON_NODES),
        *connection.read(statement("load/strange_edges"), edges=EDGES),
    ]
    events = bulk.read_ratings(connection, RETIRED, ids, "load/changed_users", timed=True)
    return Dropped(events, only_films(old, changed), [_as_written(record.data()) for record in strange])


def with_properties(connection: Connection, schema: Schema) -> Dataset:
    found = films.read_graph(connection, schema, "")
    properties = films.properties(connection, schema, None)
    return replace(found, properties={movie: own for movie, own in properties.items() if own})


def _as_written(record: dict[str, Any]) -> dict[str, Any]:
    """With the labels that the nodes had, and without Reelgraph's bookkeeping."""
    for field in record.keys() & {"labels", "startLabels", "endLabels"}:
        record[field] = sorted({label.removeprefix("Retired") for label in record[field]} - {""})
    own = record["properties"].items()
    return record | {
        "properties": {name: films.plain(v) for name, v in own if not name.startswith("reelgraph")}
    }
