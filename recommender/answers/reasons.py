"""Why a film is in a list, in words and as a path through the graph."""

from collections.abc import Sequence
from dataclasses import dataclass

from recommender.catalogue import Catalogue
from recommender.models.explaining import Cause, UserHistory
from recommender.models.popular import LEFT

YOU = "you"
PRONOUNS = ("me", "i", "myself", "us", "we", "him", "her", "them")  # which people take for names


@dataclass(slots=True, unsafe_hash=True)  # a frozen one takes four times as long to make
class Reason:
    """A path from a user, through some of their films and perhaps an entity, to a film."""

    text: str
    kind: str  # "liked", "watched", "popular", an entity's kind, and others that the docs list
    name: str | None = None  # the entity's
    films: tuple[str, ...] = ()  # movie ids
    titles: tuple[str, ...] = ()
    who: str | None = None  # whose films they are: "you", or a member of a group


def called(who: str, you: str | None) -> str:
    """A user, as a sentence names them.

    >>> [called(who, "Ana") for who in ("Ana", "Ben", "47", "me")]
    ['you', 'Ben', 'user 47', '“me”']
    """
    if who in (YOU, you):
        return YOU
    return f"user {who}" if who.isdigit() else f"“{who}”" if who.lower() in PRONOUNS else who


def reasons_from(
    causes: list[list[Cause]], history: UserHistory, catalogue: Catalogue, who: str, you: str | None
) -> list[list[Reason]]:
    subject, film = called(who, you), catalogue.film

    def reason(cause: Cause) -> Reason:
        kind, wording, films, entity, name = history.worded(cause) if history.watched else cause
        if not films:
            return Reason(wording.format(who=subject, name=name), kind, name)
        ids, titles, _, _, _ = zip(*map(film, films))  # noqa: B905, as a keyword doubles its time
        name = name if entity is None else catalogue.graph.names[entity]
        text = wording.format(who=subject, films=listing(titles), name=name)
        if kind == "next" and who != YOU:
            text += f", which {subject} watched"
        return Reason(text, kind, name, ids, titles, who)

    return [list(map(reason, own)) for own in causes]


def telling(reasons: list[Reason]) -> list[Reason]:
    """Without the last resort, which says only that the list had to be filled."""
    return [reason for reason in reasons if reason.kind != "popular" or LEFT not in reason.text]


def listing(names: Sequence[str]) -> str:
    """
    >>> listing(["Alien", "Heat", "Fargo"])
    'Alien, Heat and Fargo'
    """
    return f"{', '.join(names[:-1])} and {names[-1]}" if len(names) > 1 else names[0]
