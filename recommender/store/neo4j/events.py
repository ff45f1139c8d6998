"""Users' RATED and VIEWED edges, a user or a batch at a time."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence

from loader.core.errors import ReelgraphError, UsageError
from loader.core.events import Event, Events, in_seconds, with_added
from recommender.models.ratings import FEWEST_STARS
from recommender.store.neo4j.connection import Reader, Transaction
from recommender.store.neo4j.schema import Graphs, Schema
from recommender.store.protocol import Moment

Pair = tuple[str, str]  # a user and a movie
Edges = dict[Pair, list[tuple[Event, str]]]  # each event with its edge's id


def users_among(reader: Reader, schema: Schema, ids: Iterable[str]) -> dict[str, bool]:
    """Those that are users, each with whether it is a person."""
    return dict(reader.read(schema.statement("read/users"), ids=list(ids))[0]["users"])


def read(reader: Reader, schemas: Sequence[Schema], wanted: str | Collection[Pair]) -> Events:
    """Those of a user, or of some pairs. Of several ratings, only the latest."""
    return settled([edges(reader, schema, wanted) for schema in schemas])


def of_person(reader: Reader, graphs: Graphs, wanted: str | Collection[Pair]) -> Events:
    """As `read`, without the ratings that follow from a person's entries."""
    *theirs, ours = (edges(reader, schema, wanted) for schema in graphs.all)
    views = {pair: [edge for edge in own if edge[0].rating is None] for pair, own in ours.items()}
    return settled([*theirs, views])


def edges(reader: Reader, schema: Schema, wanted: str | Collection[Pair]) -> Edges:
    if isinstance(wanted, str):
        records = reader.read(schema.statement("events/of_user"), userId=wanted)
    else:
        records = reader.read(schema.statement("events/of_pairs"), pairs=list(wanted))
    found: Edges = defaultdict(list)
    for user, movie, rating, time, sequence, edge in records[0]["events"]:
        found[user, movie].append((Event(in_stars(rating, schema), in_seconds(time), sequence), edge))
    return found


def moments(reader: Reader, schema: Schema, user: str) -> list[Moment]:
    types = schema.names["events"] + (f"|{schema.names['WATCHED']}" if schema.own else "")
    found = reader.read(schema.statement("read/moments", types=types), userId=user)[0]["moments"]
    return [(movie, in_seconds(time), sequence) for movie, time, sequence in found]


def in_stars(rating: float | None, schema: Schema) -> float | None:
    if rating is None:
        return None
    return float(min(max(float(rating) * 5 / schema.sections["rating"]["scale"], FEWEST_STARS), 5))


class Writer:
    """Changes some pairs' events, within a transaction that has locked their users."""

    def __init__(self, transaction: Transaction, pairs: Collection[Pair]) -> None:
        self._transaction, graphs = transaction, transaction.graphs
        self._theirs = edges(transaction, graphs.attached, pairs) if graphs.attached else {}
        self._ours = edges(transaction, graphs.own, pairs)
        self.old = settled([self._theirs, self._ours])

    def write(self, events: Events, people: Collection[str]) -> None:
        gone, rows = [], []
        for pair, new in events.items():
            wanted = self._beside_theirs(pair, new)
            for event, edge in self._ours.get(pair, ()):
                if wanted[event]:
                    wanted[event] -= 1
                elif event.rating is None or pair[0] not in people:  # a person's follows from their entry
                    gone.append(edge)
            rows += [(*pair, *event.as_row()) for event in wanted.elements()]
        if gone or rows:
            self._transaction.make_stand_ins({row[1] for row in rows})
            result = self._transaction.run_own("events/write", oldEdges=gone, rows=rows)
            if result.consume().counters.relationships_created != len(rows):
                raise ReelgraphError("One of these films has been deleted from the graph. Run `train` first.")

    def _beside_theirs(self, pair: Pair, events: list[Event]) -> Counter[Event]:
        """Those that need edges of Reelgraph's own."""
        # Of equal views a Counter keeps the first, and the latest arrival has to stand for them.
        events = sorted(events, key=lambda event: -(event.sequence or 0))
        theirs, wanted = Counter(event for event, _ in self._theirs.get(pair, ())), Counter(events)
        if theirs and not events and pair not in self._ours:
            raise _theirs(pair)
        if _stars(theirs):  # a rating of ours would hide every later change to theirs
            if _stars(events) - _stars(theirs):
                raise _theirs(pair)
            wanted = Counter(event for event in events if event.rating is None)
        return Counter({event: count for event, count in wanted.items() if count > theirs[event]})


def _stars(events: Iterable[Event]) -> set[float]:
    return {event.rating for event in events if event.rating is not None}


def _theirs(pair: Pair) -> UsageError:
    edge = f"The edge from {pair[0]!r} to id:{pair[1]}"
    return UsageError(
        f"{edge} is the attached graph's, which Reelgraph never changes.", cure="Change it there."
    )


def settled(graphs: Sequence[Edges]) -> Events:
    """The graphs' views together, and the latest rating of the first graph that has any."""
    events: Events = {}
    for found in graphs:
        for pair, own in found.items():
            old = events.get(pair, [])
            new = [event for event, _ in own if event.rating is None or not _stars(old)]
            events[pair] = with_added(old, sorted(new, key=lambda e: (e.timestamp or 0, e.rating or 0)))
    return events
