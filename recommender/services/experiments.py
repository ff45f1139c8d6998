"""Measuring the models, on the stored data or on a caller's own folds."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from loader.core.errors import UsageError, require_choice
from loader.core.messages import Option
from recommender.answers.reasons import listing
from recommender.models.ratings import LIKE_FROM
from recommender.models.settings import SETTINGS, Changes, as_text, with_changes
from recommender.models.training import Training
from recommender.services.data import Columns
from recommender.services.home import Home
from recommender.services.reading import read_here
from recommender.store.protocol import TrainSettings

if TYPE_CHECKING:
    from loader.tables.files import Location
    from recommender.evaluation.report import Report


def evaluate(
    home: Home,
    /,
    protocol: str,
    *,
    set: Changes = None,
    train: Location | None = None,
    test: Location | None = None,
    scale: float | None = None,
    columns: Columns = None,
    encoding: str | None = None,
    export: str | Path | None = None,
    **options: Any,
) -> Report[Any]:
    """Run a protocol of docs/evaluation.md, which never changes the store. `Experiment` has the options.

    `train` and `test` are folds of the caller's own, which `scale`, `columns` and `encoding` are for.
    """
    from loader.tables.options import Options
    from recommender.evaluation import baselines, folds
    from recommender.evaluation.options import Experiment
    from recommender.evaluation.protocols import PROTOCOLS

    require_choice("protocol", protocol, PROTOCOLS)
    _check(
        protocol,
        options | {"train": train, "test": test, "scale": scale, "columns": columns, "encoding": encoding},
    )
    folder = _empty_folder(export) if export else None
    state, offered = home.store.state(), SETTINGS | baselines.SETTINGS
    if options.get("like_from") is None:
        options["like_from"] = state.like_from or LIKE_FROM
    chosen = Experiment(**options, changed=with_changes({}, set, offered))
    changed = with_changes((home.store.settings() or TrainSettings()).changed, set, offered)
    kept = {name: value for name, value in changed.items() if name not in chosen.changed}
    notes = [f"The last training set {as_text(kept)}, so this starts from that."] if kept else []

    user_ids: Sequence[str]
    if train is None or test is None:
        catalogue, training, loaded_ids = read_here(
            home, TrainSettings(chosen.like_from, chosen.seed, changed)
        )
        user_ids = list(loaded_ids)
    else:
        films = home.store.films() if state.loaded else None
        catalogue, own, user_ids = folds.read(train, test, films, Options(scale, columns, encoding), notes)
        training = Training(
            own.train, catalogue.graph, catalogue.original, chosen.like_from, chosen.seed, changed
        )
        chosen = replace(chosen, folds=own)
    report = PROTOCOLS[protocol](training, chosen)
    report.ids = {"user": user_ids, "movie_id": list(catalogue.index.ids)}
    report.notes[:0] = notes
    if folder:
        report.export(folder)
        report.notes.append(f"Wrote the results, each user's figures and the splits to {folder}.")
    return report


def _empty_folder(path: str | Path) -> Path:
    """It is made before the run, which a folder that cannot be written would waste."""
    folder = Path(path).expanduser()
    with suppress(FileExistsError, NotADirectoryError):
        folder.mkdir(parents=True, exist_ok=True)
        if not any(folder.iterdir()):
            return folder
    raise UsageError(Option("export"), f" needs a new or empty folder, and {folder} is neither.")


def _check(protocol: str, options: dict[str, Any]) -> None:
    """Refuse options that do not go with the protocol, or with each other."""
    from recommender.evaluation.protocols import USED_BY

    given = {name for name, value in options.items() if value is not None and value is not False}
    if not options.get("traits"):
        given.discard("traits")
    for name, protocols in USED_BY.items():
        if name in given and protocol not in protocols:
            raise UsageError(Option(name), f" is for {listing(protocols)}.")
    if len(given & {"train", "test"}) == 1:
        raise UsageError("Give both ", Option("train"), " and ", Option("test"), ".")
    if "train" not in given and (stray := sorted(given & {"scale", "columns", "encoding"})):
        raise UsageError(
            Option(stray[0]), " is for the tables of ", Option("train"), " and ", Option("test"), "."
        )
    if ("train" in given or protocol == "next") and options.get("repeats") not in (None, 1):
        raise UsageError("There is only one split here, so ", Option("repeats"), " cannot be more.")
