"""A folder of parts as one data set. Each later stretch is read as if it were added to those before it."""

from contextlib import suppress
from dataclasses import replace

from loader.core.dataset import Dataset
from loader.core.errors import DataError
from loader.core.messages import Option
from loader.formats.own import tables
from loader.formats.own.parts import InParts
from loader.formats.own.pile import Pile
from loader.join.adding import only_films, titled, with_films
from loader.tables.options import Options
from loader.titles.matching import TitleIndex


def read_parts(name: str, folder: InParts, options: Options, pile: Pile) -> Dataset:
    """The films and notes of them all. Their ratings and views go on the pile."""
    readings = folder.readings()
    read = tables.read(name, next(readings), rated=True, options=options).dataset
    pile.add(read.ratings)
    first = replace(read, ratings=read.ratings[:0].copy())
    films, notes, scales = first, [*folder.notes, *read.notes], _scale_of(read)
    index, later = TitleIndex.build(films.movies), replace(options, usual_scale=read.scale)
    for parts in readings:
        read = tables.read(name, parts, rated=True, options=later, stored=index).dataset
        if len(scales := scales | _scale_of(read)) > 1:
            cure = "If they are on one scale, give its top with ", Option("scale"), "."
            raise DataError(f"The parts of {name} seem to have their ratings on different scales.", cure=cure)
        pile.add(read.ratings)
        notes += read.notes
        if not read.movies["movie_id"].isin(films.movies["movie_id"]).all():
            films = titled(with_films(read, films))
            index = TitleIndex.build(films.movies)
    if films is not first and folder.others:  # whose credits may be for films that came later
        with suppress(DataError):  # none is about films
            about = tables.read(name, folder.others, rated=False, options=Options(), stored=index).dataset
            films = with_films(only_films(about, films.movies["movie_id"].tolist()), films)
    whole = Dataset.of(name, films.movies, None, films.links, notes, first.properties)
    return replace(whole, scale=next(iter(scales), None), is_own=True)


def _scale_of(read: Dataset) -> set[float | None]:
    """Views alone have none. None is five stars."""
    return {read.scale} if read.ratings["rating"].notna().any() else set()
