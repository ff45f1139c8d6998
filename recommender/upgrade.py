"""Opens a model that format 1 saved. It has dense weights, where today's has the walk's edges."""

from dataclasses import replace
from pathlib import Path

from recommender.models.blend.model import Blend
from recommender.models.registry import MODELS
from recommender.models.training import Training
from recommender.models.traits.model import Traits
from recommender.models.walk.model import Walk
from recommender.store import arrays
from recommender.store.protocol import Store, TrainSettings
from recommender.trained import SAVED, Trained


def from_format_1(path: Path, store: Store) -> Trained:
    """Fits the walk and `blend` on the store's ratings, and keeps all else as it was trained."""
    saved = arrays.load(
        SAVED | {name: MODELS[name] for name in ("rule", "traits", "popular")}, path, {"revision": 0}
    )
    graph, seed = saved["catalog"].graph.completed(), (store.settings() or TrainSettings()).seed
    catalogue = saved["catalog"] = replace(saved["catalog"], graph=graph)
    saved["rule"] = replace(saved["rule"], likeability=replace(saved["rule"].likeability, graph=graph))
    ratings = catalogue.ratings_in(store.read())
    store.state().require_load(saved["load_id"])
    training = Training(ratings, catalogue.graph, catalogue.original, saved["like_from"], seed)
    training.reuse(Traits.fit, saved["traits"])
    return Trained(
        saved | {"blend": training.once(Blend.fit), "graph": training.once(Walk.fit), "next": None}
    )
