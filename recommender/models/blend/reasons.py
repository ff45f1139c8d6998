"""The causes of a `blend` score, from the films and makers that were chosen for them."""

from dataclasses import dataclass

import numpy as np

from loader.core.packed import Array
from loader.core.schema import TAG
from recommender.models.blend.choosing import ALIKE, AUDIENCE, KINDRED, WATCHED, Choice, Choosing
from recommender.models.blend.focus import DECADE, KINDS
from recommender.models.description import FEWEST_FILMS
from recommender.models.explaining import Cause, Pair, UserHistory, named
from recommender.models.graph import Graph
from recommender.models.popular import Popular
from recommender.models.walk.model import because

TELLING = 0.15  # the most that what two films share may have of all viewers
RISING = Cause("rising", "its audience has been growing")
WORDINGS = {
    KINDRED: because("liked", [])[:2],
    AUDIENCE: ("liked", "{who} liked {films}, whose viewers also watch this"),
    ALIKE: ("liked", "close to {films}, which {who} liked"),
    WATCHED: because("watched", [])[:2],
}


@dataclass(frozen=True, eq=False)
class Reasons:
    choosing: Choosing
    popular: Popular
    growing: Array | None  # see `Trends.growing`

    def causes(self, history: UserHistory, emphasis: Array, movies: Array) -> list[list[Cause]]:
        movies, causes = movies.astype(np.int32), []
        chosen = self.choosing.choices(
            history.batch, emphasis, history.user, movies, history.popularity, history.original
        )
        has_votes, growing = self.popular.facts is not None, self.growing
        for movie, choice in zip(movies.tolist(), chosen, strict=True):
            own = self._telling(history, movie, choice)
            if has_votes and own[0].films and not history.popularity[movie]:
                own += filter(None, [self.popular.by_votes(movie)])
            if growing is not None and growing[movie]:
                own.append(RISING)
            causes.append(own)
        return causes

    def _telling(self, history: UserHistory, movie: int, choice: Choice) -> list[Cause]:
        """The strongest edges from kindred films, and the leading maker. Without such edges, a like
        description or a clear taste. Failing all those, the best that is left.
        """
        link, films, maker, count, best, described, category, inside = choice
        kind, wording = WORDINGS[link]
        by_maker = [history.cause_among(maker, count, named(best))] if maker >= 0 else []
        if link == KINDRED:
            return [Cause(kind, wording, named(films)), *by_maker]
        by_kind = self._described(history.graph, movie, described) or self._in_focus(category, inside)
        if by_maker or by_kind:
            return by_maker + by_kind
        return [Cause(kind, wording, named(films)) if films[0] >= 0 else self.popular.cause(movie)]

    def _described(self, graph: Graph, movie: int, liked: int) -> list[Cause]:
        if liked < 0 or not (shared := self._shared(graph, movie, liked)):
            return []
        return [Cause("described", "like {films}, which {who} liked: {name}", [liked], name=shared)]

    def _shared(self, graph: Graph, movie: int, other: int) -> str:
        """The rarest tags and categories that both films have. One usual genre alone would say nothing."""
        entities, focus = np.intersect1d(graph.links[movie], graph.links[other]), self.choosing.formula.focus
        tags = entities[graph.is_of(TAG, entities)]
        sizes = graph.films.starts[tags + 1] - graph.films.starts[tags]
        tags = tags[np.argsort(sizes, kind="stable")][np.sort(sizes) >= FEWEST_FILMS][:2]
        both = np.intersect1d(focus.of_movie[movie], focus.of_movie[other])
        both = both[(focus.usual[both] < 0.5) & (focus.kinds[both] != DECADE)]
        if not len(tags) and focus.usual[both].prod() > TELLING:
            return ""
        names = [
            *map(graph.names.__getitem__, tags),
            *map(focus.wording, both[np.argsort(focus.usual[both])][:3]),
        ]
        return ", ".join({name.lower(): name for name in names}.values())

    def _in_focus(self, category: int, films: Pair) -> list[Cause]:
        if films[0] < 0:
            return []
        focus = self.choosing.formula.focus
        kind = KINDS[focus.kinds[category]]
        wording = kind.wording.format("{name}") + ", like {films}"
        return [Cause(kind.name, wording, named(films), name=focus.names[category])]
