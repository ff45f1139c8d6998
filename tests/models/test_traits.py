from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.sparse import csr_array
from scipy.special import ndtr

from recommender import ReelgraphError
from recommender.models.numerics.blocks import Blocks
from recommender.models.numerics.products import Rows
from recommender.models.ratings import Ratings
from recommender.models.training import Training
from recommender.models.traits import variational
from recommender.models.traits.model import Traits
from recommender.models.traits.priors import Prior
from recommender.models.traits.sides import Beliefs, Shared, UserBeliefs, Users, updated_movies
from recommender.models.traits.thresholds import NOISES, Thresholds, half_star_of, noise_class, star_counts
from recommender.models.traits.users import UserPrior


def fit_traits(ratings, seed=0, **settings):
    changed = {f"traits.{name}": value for name, value in settings.items()}
    return Traits.fit(Training(ratings, None, None, seed=seed, changed=changed), graph=False)


def drawn(traits, cuts, levels, seed=0):
    """Ratings drawn from the model itself, and the traits that were planted."""
    rng = np.random.default_rng(seed)
    planted, preferences = (rng.normal(0, traits**-0.25, (rows, traits)) for rows in (120, 400))
    noisy = preferences @ planted.T + rng.normal(0, 0.3, 120) + rng.normal(0, 0.6, (400, 120))
    stars = np.array(levels)[np.searchsorted(cuts, noisy)]
    return Ratings.of(
        [{m: row[m] for m in rng.choice(120, 50, replace=False)} for row in stars], 120
    ), planted


@pytest.mark.parametrize(
    ("traits", "fitted", "cuts", "levels"),
    [(1, 1, [0], [1, 5]), (3, 3, [-1.5, -0.5, 0.3, 1.2], [1, 2, 3, 4, 5]), (3, 16, [0], [1, 5])],
)
def test_planted_traits_are_recovered(traits, fitted, cuts, levels):
    ratings, planted = drawn(traits, cuts, levels)
    found = fit_traits(ratings, rank=fitted).factors[:, :-1]
    leading = np.linalg.svd(found - found.mean(axis=0), full_matrices=False).U[:, :traits]
    truth = np.linalg.qr(planted - planted.mean(axis=0)).Q
    assert np.linalg.svd(leading.T @ truth).S.min() > 0.93  # traits are known only up to a rotation


TRAITS = np.float32([1.2, -0.7, 0.4, -1.5, 0.9, 0.2])
LIKES = np.float32([5, 1, 1, 1, 5, 5])


def integrated():
    """The text's model, with a standard normal preference and unit noise, summed over a fine grid."""
    grid = np.linspace(-6, 6, 4001)
    density = np.exp(-(grid**2) / 2) * ndtr(np.outer(grid, TRAITS * np.where(LIKES == 5, 1, -1))).prod(axis=1)
    mean = np.average(grid, weights=density)
    return mean, np.average((grid - mean) ** 2, weights=density)


def test_a_newcomers_one_trait_posterior_is_close_to_numerical_integration():
    zero = np.zeros(2, np.float32)
    known = replace(
        fit_traits(Ratings.of([dict(enumerate(LIKES))], 6), rank=1),
        factors=np.column_stack([TRAITS, np.ones(6, np.float32)]),
        biases=np.zeros(6, np.float32),
        variances=np.zeros((6, 2), np.float32),
        noise=1.0,
        prior=UserPrior(zero, zero, np.zeros((6, 2), np.float32), np.float32([1, 1e-6]), 1, zero, zero),
    )
    person, (mean, variance) = known.place(Ratings.of([dict(enumerate(LIKES))], 6)), integrated()
    assert person.means[0, 0] == pytest.approx(mean, abs=0.25 * variance**0.5)
    assert person.covariances[0, 0, 0] == pytest.approx(variance, rel=0.3)


ZEROS = np.zeros((6, 2), np.float32)


def test_trainings_one_trait_posterior_is_close_to_numerical_integration():
    users = Users.of(
        Rows.of(Ratings.of([dict(enumerate(LIKES))], 6).matrix(half_star_of(LIKES))), ZEROS[:1, :1]
    )
    shared = Shared(ZEROS[:1], np.float32([1, 1e-6]), 1.0)
    movies, thresholds = (
        Beliefs(np.column_stack([TRAITS, ZEROS[:, 0]]), ZEROS),
        Thresholds.fit(star_counts(LIKES)),
    )
    person = UserBeliefs(ZEROS[:1], ZEROS[:1], np.ones(1))
    assert NOISES[noise_class(1.0)] == pytest.approx(1, abs=0.03)
    for _ in range(10):
        person = users.updated(person, shared, movies, (thresholds.values, thresholds.precisions))
        person = person._replace(noises=np.ones(1))
    mean, variance = integrated()
    assert person.means[0, 0] == pytest.approx(mean, abs=0.25 * variance**0.5)
    assert person.variances[0, 0] == pytest.approx(variance, rel=0.25)


def test_a_movie_learns_from_sums_what_a_user_learns_from_the_same_ratings():
    rng, thresholds = np.random.default_rng(0), Thresholds.fit(np.ones(10, int))
    table, halves = (
        (thresholds.values, thresholds.precisions),
        csr_array(rng.integers(1, 10, (5, 400), np.int8)),
    )
    own, other = (Beliefs(*(rng.random((2, rows, 4), np.float32) / 2)) for rows in halves.shape)
    prior = Prior.flat(np.zeros((5, 1), np.float32), None, np.full(4, 0.3))
    as_users = Users.of(Rows.of(halves), prior.features).updated(
        UserBeliefs(*own, np.ones(5)), Shared(prior.weights, prior.variances, 1.0), other, table
    )
    parts = np.split(np.arange(400), [250])
    raters = Blocks([[Users.of(Rows.of(halves.T.tocsr()[part]), None)] for part in parts])
    beliefs = Blocks(
        [[UserBeliefs(other.means[part], other.variances[part], np.ones(len(part)))] for part in parts]
    )
    as_movies = updated_movies(raters, beliefs, 1.0, table, own.means, prior)
    np.testing.assert_allclose(as_movies, as_users[:2], atol=1e-4)


STARS = st.sampled_from([0.5, 1, 2, 3, 3.7, 4, 4.5, 5])
HISTORY = st.dictionaries(st.integers(0, 5), STARS, min_size=1)


@settings(max_examples=30)
@given(st.lists(HISTORY, min_size=1, max_size=5), st.dictionaries(st.integers(0, 5), STARS | st.just(0)))
def test_any_tiny_data_gives_finite_sensible_numbers(histories, newcomer):
    traits = fit_traits(Ratings.of(histories, 6))
    stars, low, high, like = traits.forecast(traits.place(Ratings.of([newcomer], 6)), 0, np.arange(6))
    levels = traits.thresholds.levels
    assert (levels[0] - 1e-9 <= low).all() and (low <= stars).all()
    assert (stars <= high).all() and (high <= levels[-1] + 1e-9).all()
    assert ((like >= 0) & (like <= 1)).all()


def test_stars_follow_how_generous_a_person_is(sample):
    traits = sample._home.trained().traits
    histories = [dict.fromkeys(range(150), 0.5), {0: 1}, {}, {0: 5}, dict.fromkeys(range(150), 5)]
    people = traits.place(Ratings.of(histories, 200))
    means = [traits.forecast(people, user, np.arange(200)).stars.mean() for user in range(5)]
    assert means == sorted(means)
    assert means[0] < 1.5 and means[-1] > 4.5


def test_a_seed_repeats_a_fit():
    ratings, _ = drawn(3, [0], [1, 5])
    first, again, other = (fit_traits(ratings, seed).factors for seed in (1, 1, 2))
    assert (first == again).all() and (first != other).any()


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_a_fit_that_is_not_finite_fails_loudly_and_keeps_the_previous_model(on_tiny, monkeypatch):
    before = on_tiny.predict("a", "Aliens")
    monkeypatch.setattr(variational, "CONSTANT", np.nan)
    with pytest.raises(ReelgraphError, match="not finite"):
        on_tiny.train()
    assert on_tiny.predict("a", "Aliens") == before
