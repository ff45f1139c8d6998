"""People follow a home between its two stores: the embedded one, and the Neo4j that the launcher runs.

The embedded store can always be reached, so people move only while the home is on Neo4j: after it has changed
to Neo4j, and before it leaves. Whoever finds the home on Neo4j without the mark that its people are there
first brings them over. So a move that was killed is finished or undone before anyone can rate or forget.
"""

import logging
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from functools import partial
from pathlib import Path

from loader.core.entry import Entry
from loader.core.errors import ReelgraphError, UnavailableError
from loader.core.messages import Command, Message, Option
from recommender.catalogue import Catalogue
from recommender.model_cache import ModelCache
from recommender.record import matched, merged
from recommender.store.opening import EMBEDDED, open_store
from recommender.store.protocol import Records, Store
from recommender.store.server import CHOICE, LOCAL, LOCAL_DATA, Server, choose, chosen, leave, write_private

MARK = "people-in"  # a file that names the store with the people; without it, they may be in both
NAMES = {"embedded": "the embedded store", "neo4j": "Neo4j"}

log = logging.getLogger(__name__)  # with no handler set, Python prints warnings to stderr


def to_neo4j(folder: Path, server: Server) -> list[str]:
    """Put the home on its own Neo4j, which is running, and say who moved."""
    with _lock(folder), _opened(folder, None) as embedded, _opened(folder, server) as neo4j:
        _mark(folder, None)
        if not (folder / CHOICE).exists():
            _carry_settings(embedded, neo4j)
        choose(folder, server)
        return _move(folder, embedded, neo4j)


def to_embedded(folder: Path) -> list[str]:
    """Put the home on the embedded store, and say who moved. Its Neo4j is started for that if need be."""
    notes = []
    with _lock(folder):
        if _neo4j_may_have_people(folder):
            with _own_neo4j(folder) as neo4j, _opened(folder, None) as embedded:
                if (folder / CHOICE).exists():
                    _carry_settings(neo4j, embedded)
                _mark(folder, None)
                notes = _move(folder, neo4j, embedded)
        leave(folder)
    return notes


def before_first_start(folder: Path) -> None:
    """A Neo4j that fails to start leaves a folder of data, which must not be thought to have people."""
    if folder.is_dir() and not (folder / LOCAL_DATA).exists():
        _mark(folder, "embedded")


def is_settled(folder: Path, server: Server | None) -> bool:
    """Whether this is the home's store, and no move is under way. It reads two small files at most."""
    return chosen(folder) == server and (server is None or not server.local or _marked(folder) == "neo4j")


def settle(folder: Path) -> Server | None:
    """The home's store, once a move that is under way has ended, or one that was killed has been mended."""
    if is_settled(folder, server := chosen(folder)):
        return server
    with _lock(folder):
        if not is_settled(folder, server := chosen(folder)):
            with _opened(folder, None) as embedded, _opened(folder, server) as neo4j:
                _warn(_move(folder, embedded, neo4j))
    return server


def collect(folder: Path) -> None:
    """If the home is on the embedded store, fetch whoever was left in its Neo4j."""
    if _neo4j_may_have_people(folder):
        with _lock(folder):
            if chosen(folder) is None:
                _warn(to_embedded(folder))


def forget_in_others(folder: Path, in_use: Server | None, user: str) -> list[int | None]:
    """Delete a person from each of the home's stores but the one in use."""

    def forget(store: Store) -> int | None:
        """Other data may have a user of this id, who is someone else."""
        return None if store.entries(user) is None else store.forget(user)

    counts = []
    with _lock(folder):
        if in_use is not None and (folder / EMBEDDED).exists():
            with _opened(folder, None) as embedded:
                counts.append(forget(embedded))
        if _neo4j_is_another_with_people(folder, in_use):
            with _own_neo4j(folder) as neo4j:
                counts.append(forget(neo4j))
                collect(folder)  # or every `forget` would have to start it
    return counts


def left_behind(folder: Path, in_use: Server | None, store: Store, user: str | None) -> list[str]:
    """Notes on whom the home's other stores hold, and `store` does not; or only on `user`."""
    notes: list[str] = []
    copy = Message("To copy a person, run ", Command("export"), " there, and ", Command("import"), " here.")
    if in_use is not None and (folder / EMBEDDED).exists():
        with _opened(folder, None) as embedded:
            theirs = [name for name in embedded.people() if user in (None, name)]
        if names := [name for name in theirs if store.entries(name) is None]:
            cure = Message(Command("neo4j start"), " moves them.") if in_use.local else copy
            notes.append(Message(f"This home's embedded store has the ratings of {', '.join(names)}. ", cure))
    if _neo4j_is_another_with_people(folder, in_use):
        cure = copy if in_use else Message(Command("neo4j stop", Option("embedded", True)), " moves them.")
        notes.append(Message("This home's own Neo4j is not in use, and may have people's ratings. ", cure))
    return notes


def _move(folder: Path, source: Store, target: Store) -> list[str]:
    """Copy, then delete, then mark. Copying twice changes nothing, so a move can be repeated."""
    notes: list[str] = []

    def take(records: Records) -> None:
        if not records:
            return
        state, names = target.state(), _names_in(target, list(records))
        catalogue = ModelCache(folder).catalogue(target, state) if state.loaded else None
        target.take_in(
            {names[old]: partial(_joined, catalogue, records[old]) for old in records}, state.load_id
        )
        notes[:] = [f"Moved to {NAMES[target.name]}, with their ratings: {', '.join(records)}."]
        for old, new in names.items():
            if old != new:
                notes.append(f"{old!r} is a user's id in the data there, so that person is now {new!r}.")

    source.hand_over(take)
    _mark(folder, target.name)
    return notes


def _names_in(target: Store, arriving: list[str]) -> dict[str, str]:
    """What each person is called there. A loaded user's id is no name for one, so it gets a suffix."""
    loaded, people = target.state().loaded, target.people()

    def is_loaded_user(name: str) -> bool:
        return loaded and name not in people and target.history(name) is not None

    names = {}
    for old in arriving:
        new = old
        while is_loaded_user(new) or (new != old and new in arriving):
            new += "-person"
        names[old] = new
    return names


def _joined(catalogue: Catalogue | None, arriving: list[Entry], old: list[Entry]) -> list[Entry]:
    """A person's entries from both stores. Without a catalogue, the first load matches them."""
    if catalogue is not None:
        arriving = [entry for entry, _ in matched(arriving, catalogue)]
    known = set(old)
    return merged(old, [entry for entry in arriving if entry not in known]) if old else arriving


def _carry_settings(source: Store, target: Store) -> None:
    if settings := source.settings():
        target.keep(settings)


def _neo4j_may_have_people(folder: Path) -> bool:
    return (folder / LOCAL_DATA).exists() and (_marked(folder) != "embedded" or (folder / CHOICE).exists())


def _neo4j_is_another_with_people(folder: Path, in_use: Server | None) -> bool:
    if not _neo4j_may_have_people(folder):
        return False
    own = chosen(folder)
    return not (in_use and own and _address(in_use) == _address(own))  # NEO4J_URI can name it too


def _address(server: Server) -> str:
    return server.uri.partition("://")[2].replace("localhost", "127.0.0.1")


@contextmanager
def _own_neo4j(folder: Path) -> Iterator[Store]:
    from recommender.store.neo4j.local import launcher

    was_running = launcher.is_running(folder)
    if not was_running:
        log.warning("Starting this home's Neo4j for a moment, to reach the people in it.")
    try:
        server = launcher.run(folder).server
    except ReelgraphError as error:
        cure = f"Until it starts, the people in it stay there. To give them up, delete {folder / LOCAL}."
        raise UnavailableError(error.message, cure=cure) from error
    try:
        with _opened(folder, server) as store:
            yield store
    finally:
        if not was_running:
            launcher.stop(folder)


def _opened(folder: Path, server: Server | None) -> closing[Store]:
    return closing(open_store(folder, server))


def _lock(folder: Path) -> AbstractContextManager[object]:
    from filelock import FileLock

    folder.mkdir(parents=True, exist_ok=True)
    return FileLock(
        folder / "moving.lock", is_singleton=True
    )  # one object, so that a thread can take it twice


def _marked(folder: Path) -> str | None:
    try:
        return (folder / MARK).read_bytes().decode(errors="replace")
    except FileNotFoundError:
        return None


def _mark(folder: Path, store: str | None) -> None:
    if store is None:
        (folder / MARK).unlink(missing_ok=True)
    else:
        write_private(folder / MARK, store)


def _warn(notes: list[str]) -> None:
    for text in notes:
        log.warning(text)
