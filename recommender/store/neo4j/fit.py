"""Whether a database's graph is what a schema file says. If not: what was looked for, and what was found."""

from collections.abc import Iterable
from itertools import chain

from loader.core.errors import DataError
from loader.core.messages import Option
from loader.core.notes import some
from loader.core.schema import AFFINE_KINDS, KINDS, MOVIE, USER, Node
from recommender.store.mapping import Sections, completed
from recommender.store.neo4j.connection import Connection
from recommender.store.neo4j.schema import BESIDE, Schema

SAMPLE = 1000  # nodes or edges that are looked at
KEY_TYPES = {"STRING NOT NULL", "INTEGER NOT NULL", "NULL"}
ON_EDGE = ("stars", "time", "billing", "weight", "users")


def checked(connection: Connection, given: Sections, notes: list[str]) -> Sections:
    """The whole schema. What the file names must be there; of the rest, only users, movies and events."""
    schema = Schema(completed(given) | {"walk": {"type": "LEADS_TO"}}, own=False)
    labels, types = connection.read(schema.statement("attach/names"))[0]
    for node in (USER, MOVIE):
        _check_nodes(connection, schema, node, given.get(node.label.lower(), {}), labels, notes)
    ends = {"rating": USER, "view": USER} | {kind.name: kind for kind in KINDS}
    found = [name for name, end in ends.items() if _has_edges(connection, schema, name, end, given.get(name))]
    if not {"rating", "view"} & {*found}:
        wanted = " or ".join(_pattern(schema, name, USER) for name in ("rating", "view"))
        raise _misfit(wanted, _patterns(connection, schema), "[rating] or [view]")
    if "rating" in found:
        _check_scale(connection, schema)
    for kind in AFFINE_KINDS:
        if kind.name not in found:
            notes.append(f"No {kind.table}: the graph has no {_pattern(schema, kind.name, kind)} with names.")
    if "LEADS_TO" in types:  # their queries must go on finding only their own
        schema.sections["walk"]["type"] = f"{BESIDE.upper()}_LEADS_TO"
    return schema.sections


def _check_nodes(
    connection: Connection,
    schema: Schema,
    node: Node,
    given: dict[str, str],
    labels: list[str],
    notes: list[str],
) -> None:
    section, here = node.label.lower(), schema.node(node)
    label, key = (schema.sections[section][field] for field in ("label", "key"))
    text = schema.statement("attach/nodes", label=here.label, key=here.key)
    nodes, keyed, keys, sampled, key_types = connection.read(text, sample=SAMPLE)[0]
    if not nodes:
        theirs = [name for name in labels if not name.startswith(BESIDE)]
        raise _misfit(f"(:{label}) nodes", _listing("the labels", theirs), f"[{section}]")
    properties = set(chain.from_iterable(sampled))
    needed = {"key": key} | ({"title": schema.sections[section]["title"]} if node is MOVIE else {}) | given
    for field, name in needed.items():
        if field != "label" and name not in properties:
            wanted = f"the property {name} on (:{label})"
            raise _misfit(wanted, _listing("the properties", properties), f"[{section}] {field}")
    if other := sorted(set(key_types) - KEY_TYPES):
        found = other[0].removesuffix(" NOT NULL")
        raise _misfit(f"text or whole numbers in {label}.{key}", found, f"[{section}] key")
    if keys < keyed:
        raise _misfit(f"a key in {label}.{key}", f"{keyed - keys:,} repeated values", f"[{section}] key")
    if keyed < nodes:
        notes.append(f"{label} nodes left out, as they have no {key}: {nodes - keyed:,}.")


def _has_edges(
    connection: Connection, schema: Schema, name: str, end: Node, given: dict[str, str] | None
) -> bool:
    text = schema.statement(
        "attach/edges", relationship=schema.relationship(name), label=schema.node(end).label
    )
    edges, *sampled = connection.read(text, sample=SAMPLE)[0]
    if not edges and given is not None:
        raise _misfit(_pattern(schema, name, end), _patterns(connection, schema), f"[{name}]")
    on_edge, on_node = (set(chain.from_iterable(each)) for each in sampled)
    section = schema.sections[name]
    if given is None and "name" in section:  # the file does not ask for this kind, so it may be left out
        return section["name"] in on_node
    needed = [field for field in ("stars", "name") if field in section]
    for field in [*needed, *(given or ())] if edges else ():
        properties = on_edge if field in ON_EDGE else on_node
        if field not in ("type", "label", "scale") and section[field] not in properties:
            wanted = f"the property {section[field]} in {_pattern(schema, name, end)}"
            raise _misfit(wanted, _listing("the properties", properties), f"[{name}] {field}")
    return bool(edges)


def _check_scale(connection: Connection, schema: Schema) -> None:
    section = schema.sections["rating"]
    lowest, highest = connection.read(schema.statement("attach/stars"))[0]
    if lowest is None or lowest < 0 or highest > section["scale"]:
        found = "no numbers" if lowest is None else f"{lowest:g} to {highest:g}"
        raise _misfit(
            f"ratings from 0 to {section['scale']:g} in {section['stars']}", found, "[rating] scale"
        )


def _pattern(schema: Schema, name: str, end: Node) -> str:
    label = schema.node(end).label
    text = f"(:{label})-[:{schema.relationship(name)}]-(:{schema.node(MOVIE).label})"
    return text.replace("(:%)", "()").replace("`", "")


def _patterns(connection: Connection, schema: Schema) -> str:
    records = connection.read(
        schema.statement("attach/patterns", label=schema.node(MOVIE).label), sample=SAMPLE
    )
    return _listing("the edges", [f"(:{start})-[:{name}]->(:{end})" for start, name, end in records])


def _listing(what: str, names: Iterable[str]) -> str:
    return f"{what} {some(listed, 20, ', ')}" if (listed := sorted(names)) else "none"


def _misfit(wanted: str, found: str, where: str) -> DataError:
    cure = f"Set {where} in a file for ", Option("schema"), "."
    return DataError(f"The graph does not fit. Looked for {wanted}, and found {found}.", cure=cure)
