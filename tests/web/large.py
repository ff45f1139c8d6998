"""The page's large inputs: a catalogue of 87,000 films, and a Letterboxd export of 1,500."""

import shutil
import zipfile

import pandas as pd

from loader.titles.parsing import parse


def write_catalogue(data_dir, folder):
    """The films of 2023's MovieLens, with ml-latest-small's ratings and tags of them."""
    shutil.copytree(data_dir / "ml-2023-catalog", folder, copy_function=shutil.copyfile)
    folder.chmod(0o755)
    ids = pd.read_csv(folder / "movies.csv")["movieId"]
    for name in ("ratings.csv", "tags.csv"):
        table = pd.read_csv(data_dir / "ml-latest-small" / name)
        table[table["movieId"].isin(ids)].to_csv(folder / name, index=False)
    return folder


def write_export(data_dir, path):
    """A keen user's ratings. Thirty years are off by one, twenty films are made up, and most are repeated."""
    small = data_dir / "ml-latest-small"
    rated = pd.read_csv(small / "ratings.csv").query("userId == 474").merge(pd.read_csv(small / "movies.csv"))
    rated = rated.sample(1480, random_state=0)
    titles = [parse(title) for title in rated["title"]]
    films = pd.DataFrame(
        {
            "Date": [f"{day:%Y-%m-%d}" for day in pd.date_range("2020-01-01", periods=1500)],
            "Name": [title.title for title in titles] + [f"A Film Nobody Made {n}" for n in range(20)],
            "Year": [title.year + (at % 50 == 0) for at, title in enumerate(titles)] + [2025] * 20,
            "Letterboxd URI": [f"https://boxd.it/{n}" for n in range(1500)],
            "Rating": [*rated["rating"], *[4] * 20],
        }
    )
    with zipfile.ZipFile(path, "w") as export:
        export.writestr("ratings.csv", films[:1350].to_csv(index=False))
        export.writestr("watched.csv", films.drop(columns="Rating").to_csv(index=False))
    return path
