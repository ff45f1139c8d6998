"""Times and their ties reach the models from both stores, and `next` follows them."""

import pandas as pd
import pytest

from recommender import NotReadyError
from recommender.models.ratings import Ratings
from tests.fixtures import query, run

FILMS = [f"m{number:02}" for number in range(40)]
CHAIN = FILMS[::-3] + FILMS[-2::-3] + FILMS[-3::-3]  # in no order that sorting gives
MOVIES = pd.DataFrame({"movie_id": FILMS, "title": [f"Film {film}" for film in FILMS]})
DAY = "2024-01-31"


def after(film):
    return CHAIN[(CHAIN.index(film) + 1) % len(CHAIN)]


def log(**columns):
    """Each user watches six films of the chain in one day, so only the file tells their order."""
    rows = [(f"u{user}", CHAIN[(user + step) % 40]) for step in range(6) for user in range(200)]
    return pd.DataFrame(rows, columns=["user", "movie_id"]).assign(**columns)


@pytest.fixture
def chained(recommender):
    recommender.load(log(date=DAY, rating=4), MOVIES)
    recommender.train()
    return recommender


def following(recommender, *users, **options):
    return recommender.recommend(*users, model="next", **options)[0].movie_id


def test_ties_keep_the_order_of_the_file(chained):
    dataset = chained.store.read(timed=True)
    in_order = Ratings.from_dataset(dataset).in_order()
    assert [FILMS[movie] for movie in in_order.movies[dataset.user_ids.get_loc("u3")]] == CHAIN[3:9]
    row = chained.recommend("u3", model="next")[0]
    assert row.movie_id == CHAIN[9]
    assert row.reasons[0].startswith(f"people go on to this after Film {CHAIN[8]}")
    assert row.paths[0].kind == "next" and row.paths[0].films[0] == CHAIN[8]


def test_liked_films_count_as_watched_in_the_order_given(chained):
    first, second = CHAIN[12], CHAIN[30]
    for users in ([], ["u3"]):
        assert following(chained, *users, like=[f"id:{first}", f"id:{second}"]) == after(second)
        assert following(chained, *users, like=[f"id:{second}", f"id:{first}"]) == after(first)
    assert following(chained, like=f"id:{first}", dislike=f"id:{second}") == after(first)


def test_a_new_event_is_followed_at_once(chained):
    def last(user):
        listed = following(chained, user)
        assert [row.movie_id for row in chained.recommend_all(model="next", n=1) if row.user == user] == [
            listed
        ]
        return CHAIN[CHAIN.index(listed) - 1]

    chained.add([{"user": "u3", "movie_id": CHAIN[20], "timestamp": "2020-01-01T00:00:00Z"}])
    assert last("u3") == CHAIN[8]
    for films in ([CHAIN[30], CHAIN[15]], [CHAIN[12], CHAIN[35]]):
        chained.add(pd.DataFrame({"user": "u3", "movie_id": films, "date": DAY}))
        assert last("u3") == films[-1]
    for film in (CHAIN[25], CHAIN[8]):  # the second was rated before
        chained.add([{"user": "u3", "movie_id": film}])
        assert last("u3") == film
    for film in (CHAIN[20], CHAIN[5], CHAIN[30]):
        chained.rate("ann", stars=4, movie_id=film)
        assert last("ann") == film
    chained.seen("ann", movie_id=CHAIN[12])
    assert last("ann") == CHAIN[12]


@pytest.mark.parametrize("films", [(5, 20), (20, 5)])
def test_a_diary_keeps_its_order_through_an_export_and_a_new_load(chained, films):
    diary = pd.DataFrame({"title": [f"Film {CHAIN[at]}" for at in films], "rating": 4, "date": DAY})
    chained.import_ratings(diary, "ann")
    chained.import_ratings(chained.export("ann").to_frame(), "bob")
    chained.load(log(date=DAY), MOVIES, replace=True)
    chained.train()
    assert following(chained, "ann") == following(chained, "bob") == CHAIN[films[-1] + 1]


def test_a_film_that_is_watched_again_stands_last(chained):
    films = [CHAIN[12], CHAIN[30], CHAIN[12]]
    chained.add(pd.DataFrame({"user": "new", "movie_id": films}))
    assert following(chained, "new") == following(chained, like=[f"id:{film}" for film in films]) == CHAIN[13]


def test_a_groups_reasons_say_whose_films_they_name(chained):
    rows = {
        row.movie_id: row
        for row in chained.recommend("u3", "u20", model="next", like=f"id:{CHAIN[32]}", n=40)
    }
    assert [reason for reason in rows[CHAIN[33]].reasons if "go on" in reason] == [
        f"people go on to this after Film {CHAIN[32]}"
    ]
    assert rows[CHAIN[9]].reasons[0].endswith(", which u3 watched")


def test_a_day_of_typing_is_followed_with_a_note(chained):
    chained.import_ratings(pd.DataFrame({"title": MOVIES["title"][:9], "rating": 4, "date": DAY}), "ann")
    assert "The last 9 films of ann have the same date" in chained.recommend("ann", model="next").notes[0]


def test_a_history_without_dates_gets_a_list_and_a_note(chained):
    chained.import_ratings(pd.DataFrame({"title": [f"Film {CHAIN[5]}"], "rating": 5}), "ann")
    rows = chained.recommend("ann", model="next")
    assert rows[0].movie_id in (CHAIN[4], CHAIN[6]) and "No film of ann has a date" in rows.notes[0]


def test_an_import_teaches_no_order(chained):
    before = chained.edges(model="next").to_frame()
    typed = pd.DataFrame({"title": MOVIES["title"], "rating": 4, "date": "2026-05-05"})
    for person in ("ann", "bob"):
        chained.import_ratings(typed, person)
    chained.train()
    pd.testing.assert_frame_equal(chained.edges(model="next").to_frame(), before)


def test_a_film_that_is_added_leaves_the_order_as_it_was(chained):
    chained.add(pd.DataFrame({"movie_id": ["a"], "title": ["Sorted First"]}))
    rows = chained.recommend("u3", model="next", n=50)
    assert rows[0].movie_id == CHAIN[9] and "a" in [row.movie_id for row in rows]


def test_without_times_there_is_no_next_and_no_trend(recommender):
    recommender.load(log(rating=4), MOVIES)
    recommender.add(log(rating=5).assign(user=lambda rows: "new " + rows["user"]))
    recommender.train()
    assert recommender._home.trained().blend.trends is None
    with pytest.raises(NotReadyError, match="dates"):
        recommender.recommend("u3", model="next")
    for protocol in ("next", "future"):
        assert "have dates" in run("evaluate", protocol).stderr


def test_an_attached_graphs_dates_are_read(on_neo4j, neo4j_server):
    rows = log().assign(day=lambda rows: rows.index // 200).to_numpy().tolist()
    query(
        neo4j_server,
        """UNWIND $rows AS row
        MERGE (u:User {userId: row[0]}) MERGE (m:Movie {movieId: row[1], title: row[1]})
        CREATE (u)-[:RATED {rating: 4, timestamp: datetime('2024-01-01') + duration({days: row[2]})}]->(m)""",
        rows=rows,
    )
    on_neo4j.attach()
    on_neo4j.train()
    assert following(on_neo4j, "u3") == CHAIN[9]
    on_neo4j.add([{"user": "u3", "movie_id": CHAIN[20]}])
    assert following(on_neo4j, "u3") == CHAIN[21]
    on_neo4j.detach()
