"""Time reading ML-1M against the usual `pandas.read_csv(sep="::")`.

REELGRAPH_DATA=folder/that/holds/ml-1m python -m benchmarks.reading
"""

import os
import sys
import timeit
from pathlib import Path

import pandas as pd

from loader import sources

REPEATS = 3


def with_pandas(folder: Path) -> None:
    for name in ("ratings.dat", "movies.dat"):
        pd.read_csv(folder / name, sep="::", engine="python", header=None, encoding="latin-1")


def main() -> None:
    data = Path(os.environ.get("REELGRAPH_DATA", ""))
    folder = data / "ml-1m"
    if not folder.is_dir():
        sys.exit("Set REELGRAPH_DATA to the folder that holds ml-1m.")
    usual = min(timeit.repeat(lambda: with_pandas(folder), number=1, repeat=REPEATS))
    ours = min(timeit.repeat(lambda: sources.read(folder, cache=data), number=1, repeat=REPEATS))
    print(f'pandas.read_csv(sep="::")  {usual:6.2f} s')
    print(f"loader.sources.read        {ours:6.2f} s  (checked, sorted, titles parsed)")
    print(f"ratio                      {usual / ours:6.1f}")


if __name__ == "__main__":
    main()
