"""Movie nodes with their links and properties: all of them out of the graph, and a batch into it."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import replace
from typing import Any

import pandas as pd

from loader.core.dataset import Dataset
from loader.core.errors import UsageError
from loader.core.notes import some
from loader.core.properties import Properties
from loader.core.schema import COUNTRY, FACT_COLUMNS, KINDS, MOVIE_COLUMNS, TAG, Kind
from loader.formats import facts, tags
from loader.formats.assemble import assemble, described
from loader.join.adding import titled, with_films
from loader.tables.values import as_list
from recommender.store.batch import Batch
from recommender.store.mapping import LISTED
from recommender.store.neo4j.connection import Reader, Transaction
from recommender.store.neo4j.schema import Graphs, Schema, camel

LONGEST_LIST = 100  # items in a property that is returned


def read(reader: Reader, graphs: Graphs, name: str) -> Dataset:
    own = read_graph(reader, graphs.own, name)
    return titled(
        with_films(added(own), read_graph(reader, graphs.attached, name)) if graphs.attached else own
    )


def added(own: Dataset) -> Dataset:
    """Of the movies beside an attached graph, those that do not just stand in for one of its own."""
    return replace(own, movies=own.movies.dropna(subset="title"))


def read_graph(reader: Reader, schema: Schema, name: str) -> Dataset:
    def table(path: str, columns: dict[str, str], **names: str) -> pd.DataFrame:
        """`columns` has the Cypher expression for each."""
        records = reader.read(schema.statement(path, columns=", ".join(columns.values()), **names))
        rows = [row for record in records for row in record["rows"]]
        return pd.DataFrame(rows, columns=list(columns), dtype=object)

    def text(*where: str) -> str:
        return f"toStringOrNull({schema.value(*where)})"

    movie_id = {"movie_id": text("m", "movie", "key")}
    columns = {column: text("m", "movie", column) for column in MOVIE_COLUMNS}
    columns |= {name: schema.value("m", "movie", name) for name in ("aliases", "language", *LISTED)}
    movies = table("read/movies", columns | movie_id)
    for column in ("language", *LISTED):
        movies[column] = movies[column].map(_as_text, na_action="ignore").astype("string").fillna("")
    links = {}
    for kind in KINDS:
        key, called = text("e", kind.name, "key"), f"trim({text('e', kind.name, 'name')})"
        columns = movie_id | {kind.id_column: f"coalesce({key}, {called})"}
        columns |= {kind.name_column: f"coalesce({called}, {key})"}
        columns |= {
            each: f"toIntegerOrNull({schema.value('r', kind.name, each)})" for each in kind.link_properties
        }
        names = {"label": schema.node(kind).label, "relationship": schema.relationship(kind.name)}
        links[kind] = table("read/links", columns, **names).dropna(subset=kind.id_column).astype(kind.columns)
    if not schema.own:
        links |= _their_themes(movies.astype({"movie_id": "string"}), links)
    return assemble(name, [], _tidied(movies, parse_titles=not schema.own), None, links)


def _their_themes(movies: pd.DataFrame, links: dict[Kind, pd.DataFrame]) -> dict[Kind, pd.DataFrame]:
    """From their edges and their lists, in our spelling."""
    ids, linked = movies["movie_id"], links[COUNTRY]
    countries = (
        facts.countries(linked["movie_id"], linked["country"]),
        facts.countries(ids, movies["countries"]),
    )
    return {
        TAG: tags.merged(pd.concat([links[TAG], tags.keywords(ids, movies["tags"])], ignore_index=True), []),
        COUNTRY: pd.concat(countries, ignore_index=True),
    }


def _as_text(value: Any) -> str:
    """As a table has it, with bars between a list's items."""
    return "|".join(map(str, value)) if isinstance(value, list) else str(value)


def _tidied(movies: pd.DataFrame, parse_titles: bool) -> pd.DataFrame:
    """Whatever was written in Cypher, in the forms of `MOVIE_COLUMNS`."""
    movies = movies.astype(dict.fromkeys(MOVIE_COLUMNS.keys() - {"aliases"}, "string"))
    movies["year"] = movies["year"].str.extract(r"\b(\d{4})\b")[0].astype("Int32")
    movies["imdb_id"] = movies["imdb_id"].str.extract(r"^(?:tt)?0*([1-9]\d*)$")[0].str.pad(7, fillchar="0")
    movies = movies.assign(**{fact: facts.parsed(fact, movies[fact]) for fact in FACT_COLUMNS})
    if parse_titles:  # they may be in MovieLens's spelling: "Matrix, The (1999)"
        named = movies.dropna(subset="title")
        parsed = described(named["movie_id"], named["title"]).set_axis(named.index)
        movies = movies.assign(title=parsed["title"], aliases=parsed["aliases"]).fillna(
            {"year": parsed["year"]}
        )
    return movies


def properties(reader: Reader, schema: Schema, movies: Collection[str] | None) -> Properties:
    """An entry for each of these movies that the graph has. With None, for all, and with their long lists."""
    which, longest = ("films/all", 2**31) if movies is None else ("films/by_id", LONGEST_LIST)
    text = schema.statement("films/properties", movies=schema.statement(which))
    found = reader.read(text, ids=list(movies or ()), taken=schema.taken, longest=longest)[0]["movies"]
    return {movie: {name: plain(value) for name, value in sorted(own)} for movie, own in found}


def current_properties(reader: Reader, graphs: Graphs, movies: Collection[str]) -> Properties:
    """Of a film that both graphs have, the attached one's count."""
    found: Properties = {}
    for schema in reversed(graphs.all):
        found |= properties(reader, schema, movies)
    return {movie: own for movie, own in found.items() if own}


def columns(reader: Reader, schema: Schema) -> dict[str, Any]:
    return {
        name: plain(value)
        for name, value in reader.read(schema.statement("films/columns"), taken=schema.taken)
    }


def column(reader: Reader, schema: Schema, name: str) -> list[tuple[Any, list[str]]]:
    if name in schema.taken:
        return []
    found = reader.read(schema.statement("films/column"), name=name)[0]["values"]
    return [(plain(value), movies) for value, movies in found]


def plain(value: Any) -> Any:
    """As JSON can hold it: Neo4j's dates and points become text."""
    if isinstance(value, list):
        return list(map(plain, value))
    return (
        value
        if isinstance(value, str | int) or (isinstance(value, float) and value - value == 0)
        else str(value)
    )


def write(transaction: Transaction, batch: Batch) -> int:
    """The batch's films and properties. Returns how many properties were new or changed."""
    old = current_properties(transaction, transaction.graphs, batch.properties) if batch.properties else {}
    rows = {
        movie: changed
        for movie, own in batch.properties.items()
        if (
            changed := {name: new for name, new in own.items() if _differs(old.get(movie, {}).get(name), new)}
        )
    }
    count = sum(map(len, rows.values()))
    if batch.films is not None:
        table = batch.films.movies
        for movie, *cells in zip(*(as_list(table[each].array) for each in MOVIE_COLUMNS), strict=True):
            given = zip(map(camel, list(MOVIE_COLUMNS)[1:]), cells, strict=True)
            rows[movie] = rows.get(movie, {}) | {name: cell for name, cell in given if cell}
    if attached := transaction.graphs.attached:
        rows = _without_theirs(transaction, attached, rows, batch.films)
    if rows:
        transaction.run_own("films/write", rows=list(rows.items()))
    for kind, links in batch.films.links.items() if batch.films is not None else ():
        if len(links):
            _link(transaction, kind, links)
    return count


def _differs(old: Any, new: Any) -> bool:
    return bool((_as_text(old) if isinstance(old, list) else old) != new)


def _without_theirs(reader: Reader, attached: Schema, rows: Properties, films: Dataset | None) -> Properties:
    """An event may name a film of theirs that the last training did not know. Anything more is refused."""
    theirs = properties(reader, attached, rows).keys() if rows else set()
    linked = (
        set() if films is None else {movie for links in films.links.values() for movie in links["movie_id"]}
    )
    if changed := [f"id:{movie}" for movie in theirs if rows[movie] or movie in linked]:
        cause = f"This would change {some(changed)} in the attached graph, which Reelgraph never does."
        raise UsageError(cause, cure="Change it there.")
    return {movie: row for movie, row in rows.items() if movie not in theirs}


def _link(transaction: Transaction, kind: Kind, links: pd.DataFrame) -> None:
    schema = transaction.graphs.own
    names = {"relationship": schema.relationship(kind.name)}
    if kind.is_replaced:
        transaction.run(schema.statement("films/unlink", **names), ids=links["movie_id"].unique().tolist())
    start, end = ("e", "m") if kind.is_maker else ("m", "e")
    text = schema.statement(
        "films/link", label=schema.node(kind).label, key=kind.key, start=start, end=end, **names
    )
    ends = (links[each].tolist() for each in ("movie_id", kind.id_column, kind.name_column))
    on_edge = {name: as_list(links[name].array) for name in kind.link_properties}
    extras = [{name: values[at] for name, values in on_edge.items()} for at in range(len(links))]
    transaction.run(text, rows=list(zip(*ends, extras, strict=True)))
