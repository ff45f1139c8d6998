"""Asking by theme and by fact, searching for people and tags, and `why`."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from recommender import NotFoundError, Recommender, ReelgraphError, UsageError
from tests.fixtures import put, run, run_json, tiny


def titles(rows):
    return [row.title for row in rows]


@pytest.fixture(scope="module")
def plotted(tmp_path_factory):
    with Recommender(tmp_path_factory.mktemp("plotted"), server="embedded") as films:
        put(films.store, tiny(), replace=False)
        films.train()
        films.add(
            [
                {"movie_id": 1, "keywords": "time travel", "runtime": 117},
                {
                    "movie_id": 2,
                    "plot": "Long after the war, a tired detective travels back in time to Los Angeles.",
                },
                {"movie_id": 3, "plot": "For the first time in all her years as a widow, she travels."},
            ]
        )
        yield films


def test_about_matches_tags_and_passages_and_says_which(plotted):
    rows = plotted.recommend(about="Time-travelling")
    assert [(row.title, row.reasons[0]) for row in rows] == [
        ("Alien", "tagged “time travel”"),
        ("Blade Runner", "its plot has “…the war, a tired detective travels back in time to Los Angeles.”"),
    ]
    assert "Films whose subject is not known, as they have no tags or plot: 2." in rows.notes
    assert "No tag or plot has 'unicorns'." in plotted.recommend(about="detectives and unicorns").notes


def test_a_tag_has_the_words_in_their_order(on_tiny):
    tags = {1: "first love", 2: "love at first sight", 3: "anime"}
    on_tiny.add([{"movie_id": movie, "tags": tag} for movie, tag in tags.items()])
    assert titles(on_tiny.recommend(about="first love")) == ["Alien"]
    with pytest.raises(NotFoundError):
        on_tiny.recommend(about="animals")


def test_a_filter_counts_the_films_that_it_could_not_judge(plotted):
    assert "Films left out, as their runtime is not known: 4." in plotted.recommend(runtime="-120").notes
    with pytest.raises(NotFoundError, match="no film's language"):
        plotted.recommend(language="French")


def test_about_ranks_by_taste_too(sample):
    assert sample.recommend(like=["Aliens", "Predator", "The Terminator"], about="robots")[
        0
    ].title.startswith("Terminator 2")
    assert sample.recommend(like=["Up", "Toy Story", "Finding Nemo"], about="robots")[0].title == "WALL·E"
    assert sample.recommend(about="korean serial killer")[0].reasons[0] == "in Korean; tagged “serial killer”"
    assert all("talking animals" in row.facts.tags for row in sample.recommend(about="animals"))
    assert sample.recommend(about="science fiction")[0].reasons[0] == "Sci-Fi"
    assert sample.recommend(about="World War 2")[0].reasons[0] == "tagged “world war ii”"
    with pytest.raises(NotFoundError, match="nearest tags are:\n  samurai"):
        sample.recommend(about="samuria")


@given(st.text(max_size=40) | st.from_regex(r"((time|war|space|the|of|comedy|japanese)[ ,-]){1,5}"))
def test_any_words_get_a_list_or_a_message(sample, text):
    assert len(sample.search(text)) <= 10
    try:
        rows = sample.recommend("1", about=text)
    except ReelgraphError as error:
        assert isinstance(error, NotFoundError | UsageError)
    else:
        assert all(row.reasons for row in rows)


@pytest.mark.parametrize(
    ("options", "holds"),
    [
        ({"runtime": "-1h30"}, lambda film: film.facts.runtime <= 90),
        ({"runtime": (170, 180)}, lambda film: 170 <= film.facts.runtime <= 180),
        ({"country": ["se", "korea"]}, lambda film: film.facts.countries[0] in ("Sweden", "South Korea")),
        ({"language": "ja|Italian"}, lambda film: film.facts.language in ("Japanese", "Italian")),
        (
            {"genre": ["Horror|Western", "Action"]},
            lambda film: "Action" in film.genres and {"Horror", "Western"} & {*film.genres},
        ),
        ({"not_genre": "Drama|Comedy"}, lambda film: not {"Drama", "Comedy"} & {*film.genres}),
        (
            {"where": ["Runtime (min)<100", "language!=en"]},
            lambda film: film.facts.runtime < 100 and film.facts.language != "English",
        ),
        ({"where": "country=UK"}, lambda film: "United Kingdom" in film.facts.countries),
    ],
)
def test_a_filter_keeps_exactly_its_films(sample, options, holds):
    expected = set(titles(filter(holds, sample.recommend(n=200))))
    assert expected and set(titles(sample.recommend(n=200, **options))) == expected


@pytest.mark.parametrize(
    "options",
    [{"runtime": "long"}, {"runtime": "-"}, {"runtime": "120-90"}, {"runtime": 0}, {"about": "the"}],
)
def test_a_wrong_value_is_refused(sample, options):
    with pytest.raises(UsageError):
        sample.recommend(**options)


def test_search_finds_people_and_tags(sample):
    rows = sample.search("tarkovsky")
    assert {row.matched for row in rows} == {"directed by Andrei Tarkovsky"} and len(rows) == 5
    assert "person='Andrei Tarkovsky'" in rows.notes[0]
    assert "Back to the Future" in titles(sample.search("time travel"))
    assert titles(sample.search("alien"))[:2] == ["Alien", "Aliens"]
    assert [(row.kind, row.name, row.movies) for row in sample.search("bong joon", kind="person")] == [
        ("director", "Bong Joon-ho", 2)
    ]
    assert sample.search("time tr", kind="tag")[0].name == "time travel"


@pytest.mark.parametrize(
    "options",
    [{}, {"model": "graph"}, {"like": "Heat"}, {"genre": "Drama", "discover": 0.5}, {"about": "friendship"}],
)
def test_why_gives_the_lists_own_rank_and_score(sample, options):
    pages = [sample.recommend("1", offset=offset, **options) for offset in range(0, 200, 10)]
    listed = [row for page in pages for row in page]
    for row in listed[:: len(listed) // 4]:
        [why] = sample.why("1", movie_id=row.movie_id, **options)
        assert (why.rank, why.out_of) == (row.rank, len(listed))
        assert (why.score, why.stars) == pytest.approx((row.score, row.stars), rel=1e-4)


def test_whys_parts_make_up_the_score(sample):
    [why] = sample.why("1", movie_id=sample.recommend("1")[0].movie_id)
    score = sum(value for name, value in why.parts.items() if "×" not in name)
    for name, value in why.parts.items():
        score *= value if "×" in name else 1
    assert score == pytest.approx(why.score, rel=1e-4)


def test_why_says_what_holds_a_film_back(sample, monkeypatch):
    taste = {"like": ["Grease", "Chicago", "Mamma Mia!"], "dislike": "Halloween"}
    [why] = sample.why(movie="The Fog", **taste)
    assert why.rank > 100 and "John Carpenter directed Halloween, which you disliked" in why.against
    assert "the list leans to what you liked: Musical" in why.against
    [why] = sample.why(movie="Grease", years="1990s", **taste)
    assert why.rank is None and "years" in why.against[0] and "you named it" in why.against[1]

    monkeypatch.setenv("REELGRAPH_HOME", str(sample.home))
    assert "\n    − " in run("why", "The Fog", "--like", "Grease").stdout
    assert run_json("why", 1, "Mirror")[0]["facts"]["countries"] == ["Soviet Union"]


def test_why_is_for_one_user(sample):
    with pytest.raises(UsageError, match="one user"):
        sample.why(["1", "2"], "Heat")


def test_someone_with_only_dislikes_is_told_so(sample):
    rows = sample.recommend(dislike=["Alien", "The Matrix"])
    assert "nothing to go on yet" in rows.notes[-1] and "Aliens" not in titles(rows)
    assert not any("to go on" in note for note in sample.recommend(like="Up", dislike="Alien").notes)
