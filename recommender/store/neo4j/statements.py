"""The statements that take lists of properties, or the nodes at an edge's ends."""

from collections.abc import Iterable

from loader.core.schema import Node
from recommender.store.neo4j.schema import OWN, Schema

statement = OWN.statement


def create_nodes(node: Node, properties: Iterable[str], more: bool = False) -> str:
    """With `more`, each row ends in a map of further properties."""
    values = ", ".join(f"{name}: row[{at}]" for at, name in enumerate(properties))
    return statement("write/nodes", label=node.label, properties=values, more="SET n += row[-1]" * more)


def create_edges(relationship: str, start: Node, end: Node, properties: Iterable[str], by_start: bool) -> str:
    """Its rows are grouped by their owner, which is the edges' end unless `by_start`."""
    owner, target = (start, end) if by_start else (end, start)
    return statement(
        "write/edges",
        relationship=relationship,
        properties=", ".join(f"{name}: row[{at}][i]" for at, name in enumerate(properties, 2)),
        owner=owner.label,
        ownerKey=owner.key,
        target=target.label,
        targetKey=target.key,
        start="owner" if by_start else "target",
        end="target" if by_start else "owner",
    )


def replace_edges(relationship: str, start: Node, end: Node, name: str, schema: Schema = OWN) -> str:
    def is_ours(variable: str, node: Node) -> str:
        """Names are not unique: the database may have someone else's Genre of the same name."""
        return f"{variable}.reelgraph IS NOT NULL" if node.key == "name" else "true"

    ends = {"owner": start.label, "ownerKey": start.key, "target": end.label, "targetKey": end.key}
    ends |= {"ownerIsOurs": is_ours("owner", start), "targetIsOurs": is_ours("n", end)}
    return schema.statement("write/replace_edges", relationship=relationship, property=name, **ends)
