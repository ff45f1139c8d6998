"""`--with` IMDb's files. They follow IMDb's published layout; some credits are made up."""

import gzip

import pandas as pd
import pytest

from loader.core.dataset import Dataset
from loader.core.errors import DataError, UsageError
from loader.core.schema import ACTOR, DIRECTOR, GENRE, TAG
from loader.formats.imdb import files as imdb
from loader.join.imdb import with_imdb
from tests.fixtures import write_imdb

CREW = """tconst|directors|writers
tt0047478|nm0000041|nm0000041,nm0368074
tt0078748|nm0000631|\\N
tt0113277|nm0000631,nm9000001|\\N
tt0113828|\\N|\\N
tt0114369|nm0000399|\\N
tt10114369|nm9000009|\\N
"""
PRINCIPALS = """tconst|ordering|nconst|category|job|characters
tt0047478|1|nm0001536|actor|\\N|["Kikuchiyo"]
tt0113277|1|nm9000002|actor|\\N|\\N
tt0114369|10|nm0000569|actress|\\N|["Tracy"]
tt0114369|1|nm0000151|actor|\\N|["Somerset"]
tt0114369|2|nm0000399|director|"unclosed|\\N
tt0114369|3|nm9000003|actor|\\N|["Mills"]
tt0114369|4|nm0000151|actor|\\N|["Narrator"]
tt10114369|1|nm9000009|actor|\\N|\\N
"""
NAMES = """nconst|primaryName|birthYear|deathYear|primaryProfession|knownForTitles
nm0000041|Akira Kurosawa|1910|1998|writer,director|tt0047478
nm0000151|Morgan Freeman|1937|\\N|actor|tt0114369
nm0000399|David Fincher|1962|\\N|director|tt0114369
nm0000569|"Gwyn Paltrow|1972|\\N|actress|\\N
nm0000631|Ridley Scott|1937|\\N|director|tt0078748
nm0001536|Toshirô Mifune|1920|1997|actor|tt0047478
nm9000002|Morgan Freeman|\\N|\\N|\\N|\\N
nm9000003|NA|\\N|\\N|\\N|\\N
nm9000009|Not Wanted|\\N|\\N|\\N|\\N
"""
TEXTS = {"title.crew": CREW, "title.principals": PRINCIPALS, "name.basics": NAMES, "title.akas": "not read"}


def plain(text):
    return text.replace("|", "\t").encode()


def packed(text):
    return gzip.compress(plain(text), mtime=0)


@pytest.fixture
def imdb_folder(folder):
    files = {f"{name}.tsv.gz": packed(text) for name, text in TEXTS.items()}
    return lambda changes=None: folder("imdb", files | (changes or {}))


@pytest.fixture
def joined(read, folder):
    """ML-1M, with IMDb ids from a catalogue that is named last."""
    return lambda *extras: read(folder("ml-1m"), *extras, folder("catalogue"))


def by_movie(links, column="name"):
    return links.groupby("movie_id")[column].agg(list).to_dict()


def test_movies_gain_their_directors_and_billed_actors(joined, imdb_folder):
    alone, dataset = joined(), joined(imdb_folder())
    assert dataset.name == "ml-1m + catalogue + imdb"
    assert by_movie(dataset.links[DIRECTOR]) == {"2019": ["Akira Kurosawa"], "47": ["David Fincher"]}
    assert dataset.links[ACTOR].to_numpy().tolist() == [
        ["2019", "nm0001536", "Toshirô Mifune", 1],
        ["47", "nm0000151", "Morgan Freeman", 1],
        ["47", "nm9000003", "NA", 2],
        ["47", "nm0000569", '"Gwyn Paltrow', 3],
    ]
    pd.testing.assert_frame_equal(dataset.ratings, alone.ratings)
    pd.testing.assert_frame_equal(dataset.links[GENRE], alone.links[GENRE])
    assert dataset.notes[len(alone.notes) :] == (
        "Credits in title.principals.tsv.gz left out, as not an actor's or actress's: 1.",
        "Further roles of an actor in one film, merged with the first: 1.",
        "Movies that gain nothing from imdb, as it lacks their IMDb id: 2.",
    )


@pytest.mark.parametrize("place", imdb.PLACES)
def test_unzipped_files_read_the_same(joined, imdb_folder, tmp_path, place):
    for name, text in TEXTS.items():
        path = tmp_path / "unzipped" / place.format(name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(plain(text))
    assert joined(tmp_path / "unzipped").links[ACTOR].equals(joined(imdb_folder()).links[ACTOR])


def test_a_cast_may_span_blocks(joined, imdb_folder, monkeypatch):
    whole = joined(imdb_folder())
    monkeypatch.setattr(imdb, "BLOCK", 100)
    assert joined(imdb_folder()).links[ACTOR].equals(whole.links[ACTOR])


def test_only_the_imdb_id_joins(read, saved, imdb_folder):
    own = saved("user,movie,imdb id,rating\na,Heat,tt0113277,4\na,Heat (cut),113277,3\na,0114369,,5\n")
    dataset = read(own, imdb_folder())
    assert list(by_movie(dataset.links[DIRECTOR]).values()) == [["Ridley Scott", "nm9000001"]]
    assert "People who are not in name.basics.tsv.gz, and have their id for a name: 1." in dataset.notes
    assert "Movies that gain nothing from imdb, as they have no IMDb id: 1." in dataset.notes


def test_files_that_know_none_of_the_movies_add_nothing(read, saved, imdb_folder):
    dataset = read(saved("user,movie,imdb id,rating\na,Ran,tt0089881,4\n"), imdb_folder())
    assert dataset.links[ACTOR].empty
    assert dataset.links[DIRECTOR].empty
    assert "Movies that gain nothing from imdb, as it lacks their IMDb id: 1." in dataset.notes


@pytest.mark.parametrize("hetrec_is_main", [True, False])
def test_imdbs_people_take_the_place_of_hetrecs(read, folder, saved, imdb_folder, hetrec_is_main):
    own = saved("user,movie,imdb id,rating\na,Alien,78748,4\na,Heat,113277,3\na,Samurai,47478,5\n")
    sources = [folder("hetrec")] if hetrec_is_main else [own, folder("hetrec")]
    dataset = read(*sources, imdb_folder(), unmended=True)
    people = pd.concat([dataset.links[ACTOR], dataset.links[DIRECTOR]])
    assert set(people["person_id"][people["name"] == "Ridley Scott"]) == {"nm0000631"}
    assert set(people["person_id"][people["name"].str.endswith("Mifune")]) == {"nm0001536"}
    assert "Credits of hetrec left out, as IMDb's take their place: 6." in dataset.notes


def test_own_credits_are_kept_and_namesakes_stay_apart(read, saved, imdb_folder):
    own = saved(
        "user,movie,imdb id,director,cast,rating\n"
        "a,Home Movie,,Ridley Scott,Morgan Freeman,4\na,Heat,113277,,,3\na,Seven,114369,Me,,5\n"
    )
    dataset = read(own, imdb_folder())
    directors = by_movie(dataset.links[DIRECTOR], "person_id")
    assert (directors["Heat"], directors["Seven"]) == (["Ridley Scott", "nm9000001"], ["Me"])
    assert dataset.links[ACTOR]["person_id"][dataset.links[ACTOR]["name"] == "Morgan Freeman"].nunique() == 3


def test_own_credits_may_use_imdbs_ids(joined, imdb_folder):
    own = pd.DataFrame({"movie_id": [1, 73], "nconst": ["nm0000151", "nm9000002"], "actor": "Morgan Freeman"})
    assert by_movie(joined(own, imdb_folder()).links[ACTOR], "person_id")["47"][0] == "nm0000151"


def test_without_imdb_ids_the_cure_is_named(read, folder, imdb_folder):
    with pytest.raises(DataError, match=r"no movie has one.*'ml-25m'"):
        read(folder("ml-1m"), imdb_folder())


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "Fetch it from"),
        (b"", "line 1: there is no tconst column"),
        (packed(PRINCIPALS.replace("category", "kind")), "line 1: there is no category column"),
        (packed(PRINCIPALS)[:-20], "is cut off"),
        (packed(PRINCIPALS * 100)[:-4], "is cut off"),
        (packed(PRINCIPALS)[:-8] + bytes(8), "is damaged"),
        (packed(PRINCIPALS + "tt1|1|nm"), "line 10: the line is cut off"),
        (plain(PRINCIPALS)[:-2], "the last line is cut off"),
        (packed(PRINCIPALS.replace("|10|", "|ten|")), "is damaged.*'ten'"),
        (plain(PRINCIPALS).replace(b"actress", b"\xff"), "is damaged.*UTF8"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_named_with_the_cause(joined, imdb_folder, content, cause):
    with pytest.raises(DataError, match=rf"title\.principals\.tsv\.gz.*{cause}"):
        joined(imdb_folder({"title.principals.tsv.gz": content}))


def test_wrong_calls_say_what_to_give(read, joined, imdb_folder):
    with pytest.raises(DataError, match=r"no users' ratings.*load\(source, extra\)"):
        read(imdb_folder())
    with pytest.raises(DataError, match="Give their folder"):
        joined(imdb_folder() / "title.crew.tsv.gz")
    with pytest.raises(UsageError, match="Give only one"):
        joined(imdb_folder(), imdb_folder())


def test_a_data_set_takes_facts_and_current_titles_and_ids_by_title(read, folder, tmp_path):
    titles = [
        ("0114369", "movie", "Se7en", 1995, "Crime,Biography", 900),
        ("0114709", "tvEpisode", "Toy Story", 1995, "Talk-Show", 800),
        ("0113828", "movie", "Les Misérables", 1995, "Family,Sport", 5),
    ]
    dataset = read(folder("ml-1m"), write_imdb(tmp_path / "imdb", titles))
    movies = dataset.movies.set_index("movie_id")
    columns = ["title", "aliases", "imdb_id", "runtime", "votes", "average"]
    assert movies.loc["47", columns].tolist() == ["Se7en", ["Seven"], "0114369", 100, 900, 7.5]
    assert pd.isna(movies.loc["1", "imdb_id"]) and len(movies) == 4
    assert by_movie(dataset.links[GENRE], "genre")["73"] == ["Children's"]
    assert by_movie(dataset.links[TAG], "tag") == {"47": ["biography"], "73": ["sport"]}


def test_a_users_own_titles_stay(read, saved, tmp_path):
    folder = write_imdb(tmp_path / "imdb", [("0114369", "movie", "Se7en", 1995, "Crime", 900)])
    movies = read(saved("user,movie,imdb id,rating\na,Sieben,114369,4\n"), folder).movies
    assert movies.loc[0, ["title", "votes"]].tolist() == ["Sieben", 900]


def test_the_real_excerpt_gives_its_films_and_no_other_titles(data_dir):
    path = data_dir / "imdb-excerpt"
    basics = pd.read_csv(path / "title.basics.tsv", sep="\t", quoting=3, dtype=str).set_index("tconst")
    ids = basics.index.str.removeprefix("tt")
    ours = Dataset.of("", pd.DataFrame({"movie_id": basics.index, "title": basics.index, "imdb_id": ids}))
    found = with_imdb(ours, imdb.find("imdb", path, whole=True), renaming=True, adding=True)
    movies, films = found.movies.set_index("movie_id"), basics[basics["titleType"] == "movie"]
    assert movies.loc[films.index, "title"].tolist() == films["primaryTitle"].tolist()
    assert (
        movies.loc[films.index, "runtime"].astype("string").fillna(r"\N").tolist()
        == films["runtimeMinutes"].tolist()
    )
    assert movies.loc[basics["titleType"] == "tvEpisode", "runtime"].isna().all()
    assert movies["votes"].max() > 0 and len(found.links[ACTOR]) and len(found.links[DIRECTOR])
    assert len(movies) == len(basics)
