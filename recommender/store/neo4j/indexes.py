"""The constraints and indexes that Reelgraph makes. All their names start with "reelgraph_"."""

import time

from loader.core.schema import MOVIE, TAG, USER
from recommender.store.neo4j.connection import Connection, to_properties
from recommender.store.neo4j.schema import BESIDE, NODES, OWN, STAGED, Graphs, Schema, own_schema
from recommender.store.neo4j.statements import statement
from recommender.store.protocol import State, new_id

# Only ids are unique. The database may already have someone else's Genre of the same name.
KEYED = [node for node in NODES if node.key != "name"]
ON_THEIRS = {"attached_user": USER, "attached_movie": MOVIE}


def create_state(connection: Connection) -> None:
    connection.prepare(statement("schema/state"))
    connection.prepare(statement("state/create"), state=to_properties(State(store_id=new_id())))


def create(connection: Connection, graphs: Graphs) -> None:
    connection.prepare(graphs.own.statement("schema/people", name=_people(graphs.own)))
    for schema in [graphs.own] if graphs.attached else [OWN, STAGED]:
        for node in map(schema.node, KEYED):
            connection.prepare(
                statement("schema/unique", name=node.label.lower(), label=node.label, key=node.key)
            )
        tag = schema.node(TAG)  # of the nodes that go by name, only tags are too many to scan
        connection.prepare(statement("schema/index", name=tag.label.lower(), label=tag.label, key=tag.key))
    if graphs.attached:
        for name, kind in ON_THEIRS.items():  # where it has an index on that key, this makes none
            node = graphs.attached.node(kind)
            connection.prepare(statement("schema/index", name=name, label=node.label, key=node.key))
        while connection.read(statement("schema/await"), names=[f"reelgraph_{name}" for name in ON_THEIRS]):
            time.sleep(0.1)


def drop(connection: Connection) -> None:
    beside = own_schema(BESIDE, BESIDE)
    unique = [schema.node(node).label.lower() for schema in (OWN, STAGED, beside) for node in KEYED]
    tags = [schema.node(TAG).label.lower() for schema in (OWN, STAGED, beside)]
    for what, names in {
        "INDEX": [*ON_THEIRS, *tags, _people(OWN), _people(beside)],
        "CONSTRAINT": [*unique, "state"],
    }.items():
        for name in names:
            connection.prepare(statement("schema/drop", what=what, name=name))


def drop_state(connection: Connection) -> bool:
    """Returns whether the Reelgraph node's constraint was there."""
    summary = connection.prepare(statement("schema/drop", what="CONSTRAINT", name="state"))
    return bool(summary.counters.constraints_removed)


def _people(schema: Schema) -> str:
    return f"{schema.prefix.lower()}people"
