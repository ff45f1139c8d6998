"""The numbers that `--set` changes. docs/settings.md says what each does."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from difflib import get_close_matches
from typing import NamedTuple

from loader.core.errors import UsageError

Changes = str | Iterable[str] | Mapping[str, float | str] | None  # NAME=VALUE, some of those, or a dict
DEFAULT = "default"  # as a value, it undoes a change


class Setting(NamedTuple):
    """One whose default is an `int` takes only whole numbers."""

    default: float
    least: float
    most: float


SETTINGS = {
    "blend.walk": Setting(4.0, 0, 100),
    "blend.short": Setting(20.0, 0, 10_000),
    "blend.makers": Setting(1.0, 0, 100),
    "blend.content": Setting(1.0, 0, 100),
    "blend.focus": Setting(1.0, 0, 100),
    "blend.genres": Setting(1.0, 0, 10),
    "blend.themes": Setting(1.0, 0, 10),
    "blend.liking": Setting(0.7, 0, 4),
    "blend.breadth": Setting(0.6, 0, 1),
    "blend.rise": Setting(1.0, 0, 4),
    "blend.vogue": Setting(0.3, 0, 4),
    "blend.diary": Setting(0.0, 0, 100),
    "blend.rank": Setting(64, 1, 512),
    "graph.edges": Setting(50, 1, 200),
    "graph.sources": Setting(200, 1, 1000),
    "graph.penalty": Setting(200.0, 1, 1e6),
    "next.edges": Setting(300, 0, 1000),
    "next.window": Setting(16, 1, 64),
    "next.candidates": Setting(100, 10, 400),
    "rule.favourites": Setting(30, 1, 300),
    "traits.rank": Setting(32, 0, 256),
    "traits.sweeps": Setting(12, 1, 200),
    "genres.penalty": Setting(1.0, 0.001, 1000),
}


def with_changes(
    old: Mapping[str, float], changes: Changes, offered: Mapping[str, Setting] = SETTINGS
) -> dict[str, float]:
    """The settings that are changed, after some more changes.

    >>> with_changes({"graph.edges": 20}, ["graph.edges=default", "traits.rank=8"])
    {'traits.rank': 8}
    """
    new = dict(old)
    for name, value in _pairs(changes):
        if name not in offered:
            names = [each for each in offered if name in each.split(".")] or get_close_matches(name, offered)
            raise UsageError(
                f"There is no setting {name!r}.", cure=f"Choose from {', '.join(names or offered)}."
            )
        if value == DEFAULT:
            new.pop(name, None)
        else:
            new[name] = _number(name, value, offered[name])
    return new


def as_text(settings: Mapping[str, float]) -> str:
    return ", ".join(f"{name}={value:g}" for name, value in settings.items())


def _pairs(changes: Changes) -> list[tuple[str, str]]:
    if isinstance(changes, Mapping):
        changes = [f"{name}={value}" for name, value in changes.items()]
    parts = (
        str(text).lower().partition("=")
        for text in ([changes] if isinstance(changes, str) else changes or ())
    )
    return [(name.strip(), value.strip()) for name, _, value in parts]


def _number(name: str, text: str, setting: Setting) -> float:
    is_whole = isinstance(setting.default, int)
    with suppress(ValueError):
        if setting.least <= (value := float(text)) <= setting.most and (value.is_integer() or not is_whole):
            return int(value) if is_whole else value
    kind = "a whole number" if is_whole else "a number"
    raise UsageError(
        f"{name} is {kind} from {setting.least:,} to {setting.most:,.0f}, as in {name}={setting.default:g}."
    )
