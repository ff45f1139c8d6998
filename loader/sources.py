"""The way in: from what a person names to a `Dataset`."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import pandas as pd

from loader.core.dataset import Dataset
from loader.core.errors import DataError, UsageError
from loader.core.messages import Message, Option
from loader.core.notes import folded
from loader.formats import downloads, hetrec, movielens
from loader.formats.assemble import Source
from loader.formats.imdb import files as imdb
from loader.formats.own import tables
from loader.formats.own.parts import InParts
from loader.formats.own.pile import Pile
from loader.formats.own.properties import typed
from loader.formats.sample import films as sample
from loader.join.adding import with_views
from loader.join.joining import join
from loader.join.parts import read_parts
from loader.tables.cells import Table
from loader.tables.files import File, Location, file_at, files_in, files_of
from loader.tables.options import Options
from loader.titles.matching import TitleIndex

SAMPLE, IMDB = "sample", "imdb"
NAMES = (*downloads.CHECKSUMS, SAMPLE, IMDB)
AS_IT_IS = Options()


def read(
    source: Location,
    extras: Sequence[Location] = (),
    options: Options = AS_IT_IS,
    *,
    cache: Path,
    unmended: bool = False,
    refresh: bool = False,
) -> Dataset:
    """Read the ratings and views of `source`, with what `extras` know about the same films.

    Each is a data set's name, a folder, a zip, a table's file or a data frame; an existing path wins over a
    name. Downloads are kept in `cache`, IMDb's until `refresh`. `unmended` takes HetRec as it was published.
    """
    for location in (source, *extras):
        _check_exists(location)
    if is_imdb(source):
        cure = "Load ratings, and add IMDb's files to them with ", Option("with"), "."
        raise DataError(f"{_label(source)} is IMDb's data, which has no users' ratings.", cure=cure)
    notes: list[str] = []
    imdb_folder = imdb_among(extras, cache, notes, refresh=refresh, whole=False)
    logs = [
        extra for extra in extras if _is_table(extra) and tables.holds_views(_part(extra, options.encoding))
    ]
    extras = [extra for extra in extras if not is_imdb(extra) and not any(extra is log for log in logs)]

    pile = None
    if folder := in_parts(source, options, adding=False):
        main = Source(read_parts(_label(source), folder, options, pile := Pile()))
    else:
        main = _read(source, cache, rated=True, options=options)
    if main.dataset.ratings.empty and not (logs or pile):
        name = main.dataset.name
        raise DataError(
            f"{name} has movies but no ratings or views.",
            *(Message(" ", note) for note in main.dataset.notes),
            cure=["Load ratings, and add it with ", Option("with", name), "."],
        )

    others = [_read(extra, cache, rated=False) for extra in extras if not _is_table(extra)]
    # Loose tables are read together, as a credits table may name movies by a movies table's ids.
    if loose := [extra for extra in extras if _is_table(extra)]:
        parts = [_part(extra, options.encoding) for extra in loose]
        others.append(tables.read(" + ".join(map(_label, loose)), parts, rated=False, options=AS_IT_IS))
    dataset = join(main, others, imdb_folder, lambda name: _read(name, cache, rated=False), unmended=unmended)
    if logs:
        views = read_more(logs, Options(encoding=options.encoding), TitleIndex.build(dataset.movies))
        dataset = with_views(dataset, views)
    if pile:
        pile.add(dataset.ratings)
        on_disk = pile.sorted(notes)
        notes = folded([*dataset.notes, *notes])
        dataset = replace(dataset, ratings=main.dataset.ratings, on_disk=on_disk, notes=())
    scale, properties = options.scale or main.dataset.scale, typed(dataset.properties)
    return replace(
        dataset, notes=(*dataset.notes, *notes), properties=properties, scale=scale, is_own=main.is_own
    )


def read_more(sources: Sequence[Location | File | Table], options: Options, stored: TitleIndex) -> Dataset:
    """Read a user's tables, whose rows may name the `stored` movies. `tables.read` says what they give."""
    parts: list[File | Table | pd.DataFrame] = []
    for source in sources:
        if isinstance(source, pd.DataFrame | Table):
            parts.append(source)
            continue
        if not isinstance(source, File) and not _path(source).exists():
            raise DataError(f"There is no file or folder {source}.")
        files = files_of(source) if isinstance(source, File) else files_in(_path(source))
        parts += tables.tables_among(options.encoded(files))
    name = " + ".join(
        source.name if isinstance(source, File | Table) else _label(source) for source in sources
    )
    return tables.read(name, parts, rated=True, options=options, stored=stored).dataset


def in_parts(source: object, options: Options, *, adding: bool) -> InParts | None:
    if not isinstance(source, str | Path) or not (folder := _path(source)).is_dir():
        return None
    files = files_in(folder)
    is_public = hetrec.recognises(files) or movielens.is_original(files)
    return None if is_public else InParts.of(folder, options, adding=adding)


def is_imdb(location: object) -> bool:
    return isinstance(location, str | Path) and (_name(location) == IMDB or imdb.recognises(_path(location)))


def imdb_among(
    locations: Sequence[Location], cache: Path, notes: list[str], *, refresh: bool, whole: bool
) -> imdb.Folder | None:
    """IMDb's files, if one of these names them. `imdb.find` explains `whole`."""
    found = [str(location) for location in locations if is_imdb(location)]
    if len(found) > 1:
        raise UsageError(f"{_label(found[0])} and {_label(found[1])} both hold IMDb's files. Give only one.")
    if refresh and not any(map(_name, found)):
        raise UsageError(Option("refresh", True), f" is for IMDb's files, given by the name {IMDB}.")
    if not found:
        return None
    folder = downloads.fetch_imdb(cache, refresh, notes) if _name(found[0]) else _path(found[0])
    return imdb.find(_label(found[0]), folder, whole=whole)


def _read(location: Location, cache: Path, *, rated: bool, options: Options = AS_IT_IS) -> Source:
    label, name = _label(location), _name(location)
    if isinstance(location, pd.DataFrame):
        return tables.read(label, [location], rated=rated, options=options)
    if name:
        _refuse_options(label, options)
    if name == SAMPLE:
        return Source(sample.read())

    files = options.encoded(files_in(downloads.fetch(name, cache) if name else _path(location)))
    if hetrec.recognises(files):
        _refuse_options(label, options)
        return hetrec.read(label, files, rated=rated)
    if movielens.recognises(files):
        return movielens.read(label, files, rated=rated, options=options)
    if any(map(imdb.FILE_NAME.fullmatch, files)):
        raise DataError(f"{location} holds IMDb's files.", cure="Give the unzipped folder that they are in.")
    return tables.read(label, tables.tables_among(files), rated=rated, options=options)


def _refuse_options(label: str, options: Options) -> None:
    if options.scale not in (None, 5):
        raise UsageError(Option("scale"), f" is for a table of your own; {label} is already in stars.")
    if options.names or options.encoding:
        option = Option("columns" if options.names else "encoding")
        raise UsageError(option, f" is for a table of your own; {label} has a fixed layout.")


def _check_exists(location: Location) -> None:
    if not isinstance(location, pd.DataFrame) and not _name(location) and not _path(location).exists():
        raise DataError(f"There is no file or folder {location}. Data sets by name: {', '.join(NAMES)}.")


def _path(location: str | Path) -> Path:
    return Path(location).expanduser()


def _name(location: Location) -> str | None:
    """The data set that is meant, unless a path is."""
    if isinstance(location, pd.DataFrame) or _path(location).exists():
        return None
    name = str(location).lower()
    return name if name in NAMES else None


def _label(location: Location) -> str:
    if isinstance(location, pd.DataFrame):
        return "data frame"
    return _name(location) or _path(location).resolve().name.removesuffix(".zip")


def _is_table(location: Location) -> bool:
    if isinstance(location, pd.DataFrame):
        return True
    return _path(location).is_file() and file_at(_path(location)).suffix not in (".zip", ".dat", ".item")


def _part(location: Location, encoding: str | None) -> File | pd.DataFrame:
    if isinstance(location, pd.DataFrame):
        return location
    return replace(file_at(_path(location)), encoding=encoding)
