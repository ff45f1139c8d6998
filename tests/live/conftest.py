import pandas as pd
import pytest

from loader.formats.sample import films


@pytest.fixture(scope="session")
def tables():
    """The sample as a service would have it: its films with two columns of their own, and its ratings."""
    dataset = films.read()
    movies = dataset.movies.set_index("movie_id")[["title", "year"]]
    for kind, links in dataset.links.items():
        column = {"actor": "cast", "director": "director"}.get(kind.name, kind.table)
        movies[column] = links.groupby("movie_id")[kind.name_column].agg("|".join)
    movies = movies.assign(Price=range(60, 260), available=[at % 4 > 0 for at in range(200)]).reset_index()
    ratings = dataset.ratings.astype({"user_id": str, "movie_id": str})
    return movies, ratings.assign(timestamp=pd.RangeIndex(len(ratings)) + 10**9)


@pytest.fixture
def service(recommender, tables):
    """Views without stars, loaded and trained on each store."""
    movies, ratings = tables
    recommender.load(ratings[ratings["rating"] >= 3].drop(columns="rating")[:6000], movies)
    recommender.train()
    return recommender
