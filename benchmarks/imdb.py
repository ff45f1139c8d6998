"""The README's recipe, on generated files of IMDb's real size, and of ML-32M's.

python -m benchmarks.imdb [embedded|neo4j]... [DATA SET]...
"""

import sys
from contextlib import nullcontext

from benchmarks import imdb_files, synthetic
from benchmarks.commands import HEAP, process
from benchmarks.common import data, duration, own_neo4j, row, scratch

SETS = ("ml-latest-small", "32m-shape")


def gigabytes(folder):
    return f"{sum(path.stat().st_size for path in folder.rglob('*') if path.is_file()) / 1e9:.2f} GB"


def measure(name, server):
    folder, imdb = synthetic.folder_of(name) if name in synthetic.SHAPES else data(name), imdb_files.folder()
    print(f"\n{name}, {'Neo4j' if server else 'embedded'}; IMDb's files take {gigabytes(imdb)}")
    with scratch() as home:
        for command in (["load", folder], ["add", imdb], ["train"], ["recommend", 1], ["add", imdb]):
            spent, memory = process(server, home, *command)
            row(command[0], duration(spent), f"{memory:.2f} GB", f"the home takes {gigabytes(home)}")


if __name__ == "__main__":
    for store in [store for store in ("embedded", "neo4j") if store in sys.argv] or ("embedded", "neo4j"):
        for name in [name for name in SETS if name in sys.argv] or SETS:
            with own_neo4j(HEAP) if store == "neo4j" else nullcontext() as server:
                measure(name, server)
