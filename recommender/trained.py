"""All that `train` fits, which is all that an answer needs beside a user's history."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from recommender.catalogue import Catalogue
from recommender.models.blend.model import Blend
from recommender.models.explaining import UserHistory
from recommender.models.extension import Extension
from recommender.models.genres.audience import Audience
from recommender.models.next.model import can_fit, not_fitted
from recommender.models.popular import Popular
from recommender.models.protocol import Model
from recommender.models.ratings import Ratings
from recommender.models.registry import MODELS
from recommender.models.rule import Rule
from recommender.models.training import Training
from recommender.models.traits.model import Traits, no_stars
from recommender.models.walk.model import Walk
from recommender.store.protocol import State, new_id

if TYPE_CHECKING:
    from loader.core.dataset import Dataset

# What the file holds beside the models.
SAVED = {
    "load_id": str,
    "train_id": str,
    "revision": int,
    "like_from": float,
    "catalog": Catalogue,
    "audience": Audience,
}


class Trained:
    def __init__(self, saved: dict[str, Any]) -> None:
        self.saved = saved
        self.load_id: str = saved["load_id"]
        self.train_id: str = saved["train_id"]
        self.revision: int = saved["revision"]  # the store's, when the films were read
        self.like_from: float = saved["like_from"]
        self.catalogue: Catalogue = saved["catalog"]
        self.audience: Audience = saved["audience"]
        # These models also serve other verbs, which need their types.
        self.blend: Blend = saved["blend"]
        self.walk: Walk = saved["graph"]
        self.rule: Rule = saved["rule"]
        self.traits: Traits | None = saved["traits"]  # none where the data is views
        self.popular: Popular = saved["popular"]

    @classmethod
    def fit(cls, state: State, catalogue: Catalogue, training: Training) -> Trained:
        from tqdm import tqdm

        own = (
            state.load_id,
            new_id(),
            state.revision,
            training.like_from,
            catalogue,
            training.once(Audience.fit),
        )
        has_data = {"traits": training.totals.has_stars, "next": can_fit(training)}
        models: dict[str, Any] = dict.fromkeys(MODELS)
        # The models that `blend` builds on come first, so that each step is one model's.
        names = [name for name in reversed(MODELS) if has_data.get(name, True)]
        names.sort(key=["next", "blend"].__contains__)
        for name in (progress := tqdm(names, "Training", leave=False, disable=None, delay=1, unit="model")):
            progress.set_postfix_str(name, refresh=False)
            models[name] = training.once(MODELS[name].fit)
        return cls(dict(zip(SAVED, own, strict=True)) | models)

    def extended(self, films: Dataset, revision: int) -> Trained:
        """For these films, some of which training did not know."""
        from recommender.models.numerics.products import single_threaded_blas

        old = self.catalogue
        new = Catalogue.from_films(
            films, dict(zip(old.index.ids, old.index.popularity.tolist(), strict=True))
        )
        to = Extension(old.graph, new.graph, new.positions(old.index.ids), new.original, new.index.popularity)
        with single_threaded_blas():
            models = {name: to.once(model) for name in ("audience", *MODELS) if (model := self.saved[name])}
        return Trained(self.saved | models | {"catalog": new, "revision": revision})

    def model(self, name: str) -> Model:
        model: Model | None = self.saved[name]
        if model is None:
            raise no_stars() if name == "traits" else not_fitted()
        return model

    def reads_times(self, name: str) -> bool:
        """Whether a model has any use for the times of a history, which take a second read."""
        return name == "next" or (name == "blend" and self.blend.mix.diary > 0)

    def require_traits(self) -> Traits:
        if self.traits is None:
            raise no_stars()
        return self.traits

    def history_of(self, histories: Ratings, user: int) -> UserHistory:
        graph, popularity = self.catalogue.graph, self.catalogue.index.popularity
        return UserHistory(histories, user, self.like_from, graph, popularity, self.catalogue.original)
