"""Data sets by name, from a server on loopback."""

import hashlib
import shutil
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path

import pytest

from loader import sources
from loader.core.errors import DataError
from loader.formats import downloads
from loader.formats.imdb import files as imdb
from tests.fixtures import write_imdb


@pytest.fixture(autouse=True)
def site(folder, tmp_path, monkeypatch):
    root = folder("site")
    (root / "mirror").mkdir()
    offered, paths = {}, {"hetrec": "hetrec2011/hetrec2011-movielens-2k-v2"}
    for name, layout in {"ml-1m": "ml-1m", "hetrec": "hetrec", "ml-25m": "catalogue"}.items():
        packed = Path(
            shutil.make_archive(
                root / paths.get(name, f"movielens/{name}"), "zip", tmp_path, folder(layout).name
            )
        )
        offered[name] = hashlib.sha256(packed.read_bytes()).hexdigest()
    offered["ml-20m"] = "0" * 64
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=root)) as server:
        monkeypatch.setattr(downloads, "SITE", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setattr(downloads, "MIRROR", f"{downloads.SITE}/mirror")
        monkeypatch.setattr(downloads, "CHECKSUMS", offered)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.chdir(folder("elsewhere"))
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield root
        server.shutdown()


def test_a_name_is_downloaded_once_with_progress(read, site, capsys):
    assert read("ml-1m").counts()["ratings"] == 3
    assert "100%" in capsys.readouterr().err
    (site / "movielens" / "ml-1m.zip").unlink()
    assert read("ml-1m").name == "ml-1m"


def test_imdb_by_name_is_kept_until_it_is_refreshed(folder, site, tmp_path, monkeypatch, capsys):
    def votes(**options):
        dataset = sources.read(folder("ml-1m"), ["IMDb"], cache=tmp_path / "cache", **options)
        return dataset.movies["votes"].max(), dataset.notes[-1]

    monkeypatch.setattr(imdb, "ADDRESS", downloads.SITE)
    write_imdb(site, [("0114369", "movie", "Se7en", 1995, "Crime", 900)])
    assert votes()[0] == 900 and "100%" in capsys.readouterr().err
    write_imdb(site, [("0114369", "movie", "Se7en", 1995, "Crime", 901)])
    assert votes()[0] == 900 and "`refresh=True` fetches today's" in votes()[1]
    assert votes(refresh=True)[0] == 901
    (site / "title.basics.tsv.gz").unlink()
    with pytest.raises(DataError, match=r"title\.basics.*answered 404"):
        votes(refresh=True)
    assert votes()[0] == 901


def test_a_damaged_copy_is_fetched_again(read, folder):
    folder("cache", {"ml-1m.zip": "half"})
    assert read("ml-1m").counts()["ratings"] == 3


def test_hetrec_by_name_is_mended(read):
    dataset = read("hetrec")
    assert dataset.name == "hetrec + ml-25m"
    assert "Seven" in set(dataset.movies["title"])


def test_hetrec_by_path_is_mended_too(read, folder):
    assert "Seven" in set(read(folder("hetrec")).movies["title"])


def test_bare_ids_do_not_take_hetrecs_wrong_titles(read, folder, saved):
    dataset = read(saved("user,movie,rating\na,47,5\na,1,4\n"), folder("hetrec"))
    assert dataset.movies["title"].tolist() == ["Toy Story", "Seven"]


def test_hetrec_is_refused_when_nothing_can_mend_it(read, folder, site):
    (site / "movielens" / "ml-25m.zip").unlink()
    with pytest.raises(DataError, match=r"wrong film.*load\(source, extra\).*unmended=True"):
        read(folder("hetrec"))
    assert "Shichinin no samurai" in set(read(folder("hetrec"), unmended=True).movies["title"])


@pytest.mark.parametrize("fault", ["gone", "changed"])
def test_the_mirror_stands_in_for_grouplens(read, site, fault):
    shutil.move(site / "movielens" / "ml-1m.zip", site / "mirror")
    if fault == "changed":
        (site / "movielens" / "ml-1m.zip").write_text("changed")
    assert read("ml-1m").counts()["ratings"] == 3


def test_the_mirror_is_held_to_the_same_checksum(read, site, tmp_path):
    (site / "movielens" / "ml-1m.zip").unlink()
    (site / "mirror" / "ml-1m.zip").write_text("something else")
    with pytest.raises(DataError, match=r"answered 404.*mirror.*wrong checksum"):
        read("ml-1m")
    assert not list((tmp_path / "cache").iterdir())


def test_a_given_catalogue_saves_the_download(read, folder):
    assert read("hetrec", folder("catalogue")).name == "hetrec + catalogue"


def test_a_wrong_checksum_keeps_nothing(read, site, tmp_path):
    (site / "movielens" / "ml-1m.zip").write_text("changed")
    with pytest.raises(DataError, match=r"wrong checksum.*Download http.*ml-1m\.zip yourself"):
        read("ml-1m")
    assert not list((tmp_path / "cache").iterdir())


def test_a_failure_says_how_to_fetch_by_hand(read, site):
    (site / "movielens" / "ml-1m.zip").unlink()
    with pytest.raises(DataError, match=r"answered 404.* Download http"):
        read("ml-1m")


def test_a_path_wins_over_a_name(read):
    Path("ml-1m").write_text("user,movie,rating\na,b,4\n")
    assert read("ml-1m").counts()["ratings"] == 1


def test_an_unknown_source_lists_the_names(read):
    with pytest.raises(DataError, match=r"no file or folder ml-2m.*ml-100k"):
        read("ml-2m")


def test_the_sample_needs_no_download(read, tmp_path):
    assert read("sample").counts()["directors"] > 0
    assert not (tmp_path / "cache").exists()
