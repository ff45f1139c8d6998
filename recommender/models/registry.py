"""The models that rank movies. `train`, `--model`, the API and `evaluate` all read this one list."""

from recommender.models.blend.model import Blend
from recommender.models.next.model import Next
from recommender.models.popular import Popular
from recommender.models.protocol import Model
from recommender.models.rule import Rule
from recommender.models.traits.model import Traits
from recommender.models.walk.model import Walk

MODELS: dict[str, type[Model]] = {
    "blend": Blend,
    "graph": Walk,
    "next": Next,
    "rule": Rule,
    "traits": Traits,
    "popular": Popular,
}
