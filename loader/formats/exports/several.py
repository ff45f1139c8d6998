"""Several files at once, as people pick or drop them: the parts of one export, or exports side by side."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path, PurePath

from loader.core.errors import UsageError
from loader.core.messages import Message, Option
from loader.formats.exports import letterboxd, limits, reading
from loader.formats.exports.imported import Imported, OnlyAListError
from loader.tables.files import File, Folder, Location, file_at, is_clutter
from loader.tables.options import Options


def read(sources: Sequence[Location | File], options: Options, *, seen: bool = False) -> list[Imported]:
    """What each export holds. A `File` whose name has a slash is in that folder.

    A list beside other files is left out, with a note. Any other fault in one of them stops them all.
    """
    if not (exports := _exports(sources)):
        raise UsageError("Give a file of ratings to import.")
    found, lists = [], []
    for export in exports:
        try:
            found.append(reading.read(export, options, seen=seen))
        except OnlyAListError as error:
            lists.append(error)
        limits.check_rows("The import", sum(len(each.entries) for each in found))
    if not found:
        raise lists[0]
    if options.scale and all(each.scale not in (None, options.scale) for each in found):
        cause = f"This is from {found[0].format}, which rates out of {found[0].scale}."
        raise UsageError(cause, cure=["Leave out ", Option("scale"), "."])
    found[0].notes += [Message(error.cause, " It was left out.") for error in lists]
    return found


def _exports(sources: Sequence[Location | File]) -> list[Location | File | Folder]:
    exports: list[Location | File | Folder] = []
    by_top: dict[str, list[File]] = defaultdict(list)
    for source in sources:
        if isinstance(source, File):
            top, *_ = PurePath(source.name).parts or [""]
            if not is_clutter(top):
                by_top[top].append(source)
        elif isinstance(source, str | Path) and _is_letterboxds(Path(source).name) and len(sources) > 1:
            by_top[Path(source).name].append(file_at(Path(source).expanduser()))
        else:
            exports.append(source)

    parts = [top for top in by_top if _is_letterboxds(top)]
    own = [(top.lower(), file) for top in parts if top.lower() in letterboxd.FILES for file in by_top[top]]
    # IMDb, too, has a ratings.csv and a watchlist.csv.
    if len(parts) > 1 and len(dict(own)) == len(own) and reading.letterboxd_tables(dict(own)):
        exports.append(Folder("The export", dict(own)))
        by_top = {top: files for top, files in by_top.items() if top not in parts}
    for top, files in by_top.items():
        exports += files if PurePath(files[0].name).name == top else [Folder.of(top, files, 2)]
    return exports


def _is_letterboxds(name: str) -> bool:
    return name.lower() in (*letterboxd.FILES, *letterboxd.OTHERS)
