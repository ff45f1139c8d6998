"""What the trained models hold, as tables."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, cast

import numpy as np

from loader.core.errors import require_choice
from loader.core.packed import Array, Strings
from loader.core.schema import KINDS
from recommender.models.next.transitions import WAYS
from recommender.models.numerics.jit import expect
from recommender.rows import Frame
from recommender.services import histories
from recommender.services.home import Home

if TYPE_CHECKING:
    from recommender.models.next.model import Next


def factors(home: Home, *, users: bool = False) -> Frame:
    """Each film's bias and traits, or each user's bias and preferences: the means of the trait model."""
    trained = home.trained()
    traits, index = trained.require_traits(), trained.catalogue.index
    if users:
        groups = histories.of_everyone(home, trained, timed=False)
        keys = {"user": [user for ids, _ in groups for user in ids]}
        expect(len(keys["user"]))
        means = np.vstack(
            [traits.place(batch.certain()).means for _, own in groups for _, batch in own.batches(1000)]
        )
    else:
        keys = {"movie_id": list(index.ids), "title": list(index.titles)}
        means = np.column_stack([traits.factors[:, :-1], traits.biases])
    return Frame(
        {**keys, "bias": means[:, -1], **{f"trait_{k}": own for k, own in enumerate(means.T[:-1], 1)}}
    )


def edges(home: Home, *, model: str = "graph") -> Frame:
    """A model's weighted edges: between films for `graph` and `next`, and between entities for `rule`."""
    require_choice("model", model, ("graph", "next", "rule"))
    trained = home.trained()
    ids, graph = trained.catalogue.index.ids, trained.catalogue.graph
    values: dict[str, Any]
    if model == "rule":
        trained.rule.require_makers()
        ends, ids, values = trained.rule.pairs, graph.ids, {"affinity": trained.rule.affinity}
        for end, entities in {"source": ends.rows, "target": ends.values}.items():
            values[f"{end}_kind"] = np.array([kind.name for kind in KINDS])[graph.kind_numbers(entities)]
    elif model == "next":
        transitions = cast("Next", trained.model("next")).signals.transitions
        ends, values = transitions.targets, dict(zip(WAYS, transitions.shares(slice(None)).T, strict=True))
    else:
        ends, values = trained.walk.targets, {"weight": trained.walk.weights}
    return Frame({"source": _named(ids, ends.rows), "target": _named(ids, ends.values), **values})


def _named(ids: Strings, positions: Array) -> Array:
    named: Array = np.array(list(ids), object)[positions]
    return named
