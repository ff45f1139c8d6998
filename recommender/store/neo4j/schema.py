"""What a graph calls things: Reelgraph's own names, or those of a graph that was there before it."""

from __future__ import annotations

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any, NamedTuple

import cypher
from loader.core.schema import AFFINE_KINDS, FACT_COLUMNS, KINDS, MOVIE, MOVIE_COLUMNS, USER, Kind, Node
from recommender.store.mapping import LISTED, Sections

NODES = (USER, MOVIE, *KINDS)
BESIDE = "Reelgraph"  # starts the labels and types of what is written beside an attached graph
_IS = re.compile(r"@is\((\w+\.(?:`[^`]*`|\w+)), ([^()]+)\)")


@cache
def camel(name: str) -> str:
    """A column or field as a property: load_id is loadId."""
    return re.sub(r"_(.)", lambda found: found[1].upper(), name)


def quoted(name: str) -> str:
    """`mapping.read` has refused any name that could end its quotes."""
    return f"`{name}`"


@dataclass(frozen=True, eq=False)
class Schema:
    """`sections` has the shape of a schema file. Only an `own` graph is ever changed."""

    sections: Sections
    own: bool = True
    prefix: str = ""  # of the types that have no section

    def statement(self, path: str, /, **names: str) -> str:
        """A statement of the `cypher` package, with these names and the graph's filled in."""
        return _statement(self, path, **names)

    def node(self, node: Node) -> Node:
        """Its label and key here, ready for a statement. A kind without a label is any node."""
        section = self.sections[node.label.lower()]
        return Node(self.spelled(section["label"]) if section["label"] else "%", self.spelled(section["key"]))

    def relationship(self, section: str) -> str:
        types = self.sections[section]["type"]
        return "|".join(map(self.spelled, [types] if isinstance(types, str) else types))

    def spelled(self, name: str) -> str:
        return name if self.own else quoted(name)

    def value(self, variable: str, section: str, field: str) -> str:
        """The expression for one field of a node or an edge."""
        name = self.sections[section].get(field)
        return f"{variable}.{self.spelled(name)}" if name else "null"

    @cached_property
    def taken(self) -> list[str]:
        """The properties of a movie that mean something to Reelgraph, and so are no column of the user's."""
        fields = {field: name for field, name in self.sections["movie"].items() if field != "label"}
        if self.own:
            return [*fields.values(), "reelgraph", "reelgraphDigest", "sameAs"]
        # Their facts are asked for as their columns too, so that a change counts at once.
        return [name for field, name in fields.items() if field not in (*FACT_COLUMNS, *LISTED)]

    @cached_property
    def names(self) -> dict[str, str]:
        nodes = {node: self.node(node) for node in NODES}
        labels, rated = [node.label for node in nodes.values()], self.relationship("rating")
        stars, times = (
            self.value("r", "rating", "stars"),
            [self.value("r", s, "time") for s in ("rating", "view")],
        )
        return {
            **{node.label: here.label for node, here in nodes.items()},
            **{node.key: here.key for node, here in nodes.items() if node.key != "name"},
            **{kind.relationship: self.relationship(kind.name) for kind in KINDS},
            **{name: _type(self.prefix, name) for name in ("WATCHED", "ENTERED")},
            "Entry": f"{self.prefix}Entry",
            "RATED": rated,
            "VIEWED": self.relationship("view"),
            "LEADS_TO": self.relationship("walk"),
            "events": f"{rated}|{self.relationship('view')}",
            "stars": stars if self.own else f"CASE WHEN r:{rated} THEN toFloatOrNull({stars}) END",
            "time": f"CASE WHEN r:{rated} THEN {times[0]} ELSE {times[1]} END",
            "sequence": "toIntegerOrNull(r.sequence)" if self.own else "null",
            "to": ">" if self.own else "",  # their edges may point either way
            "mark": "" if self.own else "reelgraph: true",  # on an edge of ours among theirs
            "andMark": "" if self.own else ", reelgraph: true",
            "is": "@is",  # kept, for `_statement` to expand
            "affineLinks": "|".join(self.relationship(kind.name) for kind in AFFINE_KINDS),
            "anyLabel": "|".join(labels),
            "allLabels": ":".join(labels),
            "labelList": repr(labels),
            "anyStaged": "|".join(f"Staged{node.label}" for node in NODES),
            "kindOfE": f"CASE {' '.join(f'WHEN e:{kind.label} THEN {kind.name!r}' for kind in KINDS)} END",
            **{
                f"idOf{n.upper()}": f"coalesce({', '.join(f'{n}.{node.key}' for node in NODES)})"
                for n in "abe"
            },
        }


class Graphs(NamedTuple):
    """The parts of a database that are read."""

    own: Schema
    attached: Schema | None = None

    @property
    def all(self) -> list[Schema]:
        return [self.attached, self.own] if self.attached else [self.own]


@cache
def graphs(attached: str) -> Graphs:
    """From `State.attached`."""
    return (
        Graphs(own_schema(BESIDE, BESIDE), Schema(json.loads(attached), own=False))
        if attached
        else Graphs(OWN)
    )


@cache
def own_schema(label_prefix: str = "", type_prefix: str = "") -> Schema:
    def node(node: Node) -> dict[str, Any]:
        return {"label": label_prefix + node.label, "key": node.key}

    def entity(kind: Kind) -> dict[str, Any]:
        on_edge = {name: name for name in kind.link_properties}
        return node(kind) | {"name": "name", "type": _type(type_prefix, kind.relationship), **on_edge}

    sections: Mapping[str, dict[str, Any]] = {
        "user": node(USER),
        "movie": node(MOVIE) | {column: camel(column) for column in MOVIE_COLUMNS if column != "movie_id"},
        "rating": {"type": _type(type_prefix, "RATED"), "stars": "rating", "scale": 5, "time": "timestamp"},
        "view": {"type": _type(type_prefix, "VIEWED"), "time": "timestamp"},
        "walk": {"type": "LEADS_TO"},
        **{kind.name: entity(kind) for kind in KINDS},
    }
    return Schema(dict(sections), prefix=type_prefix)


def _type(prefix: str, name: str) -> str:
    return f"{prefix.upper()}_{name}" if prefix else name


@cache
def _statement(schema: Schema, path: str, /, **names: str) -> str:
    """`@is(n.key, id)` compares a key with an id, which is text. In an attached graph it may be a number."""
    compared = r"\1 = \2" if schema.own else r"\1 IN [\2, toIntegerOrNull(\2)] AND toString(\1) = \2"
    return _IS.sub(compared, cypher.statement(path, **schema.names | names))


OWN = own_schema()
STAGED = own_schema("Staged")  # a load's data, until it is whole
RETIRED = own_schema("Retired")  # the data that a load replaced, until it is deleted
