"""The rows that the protocols report.

A `difference` is the row's first figure less that of the first model, and its standard error is paired.
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class RankingAccuracy:
    model: str
    ndcg: float  # at the cut-off. A published result has only this and its difference.
    ndcg_se: float | None = None
    recall: float | None = None
    disliked_per_100: float | None = None
    coverage: float | None = None  # the share of the catalogue that one split's lists hold
    users: int | None = None
    difference: float | None = None
    difference_se: float | None = None


@dataclass(frozen=True)
class Holdout:
    model: str
    hit_rate: float  # the share of users with a hidden like in their list
    hit_rate_se: float
    coverage: float
    users: int
    difference: float | None = None
    difference_se: float | None = None


@dataclass(frozen=True)
class TasteAccuracy:
    """Shares of the lists."""

    model: str
    same_genre: float
    same_genre_se: float
    most_liked: float  # among the 100 most liked
    most_liked_se: float
    under_20_likes: float
    coverage: float
    difference: float | None = None
    difference_se: float | None = None


@dataclass(frozen=True)
class RatingAccuracy:
    model: str
    traits: int | None  # a peer has none
    subset: str
    ratings: int
    rmse: float
    mae: float
    accuracy: float | None = None  # this and the next two are of the like probability, if any
    log_loss: float | None = None
    calibration_error: float | None = None
    coverage: float | None = None  # the share of ratings within their 80% range
    width: float | None = None  # of that range, in stars
    difference: float | None = None  # in RMSE
    difference_se: float | None = None


@dataclass(frozen=True)
class GenreAccuracy:
    """Percentages, as in the paper's Table 1."""

    model: str
    exact: float
    exact_sd: float
    correlated: float
    correlated_sd: float
    paper_exact: float | None
    paper_correlated: float | None
    difference: float | None = None  # from `combined`, if that is there
    difference_se: float | None = None
