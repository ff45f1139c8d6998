"""Puts more ratings in order than memory holds, by way of the temporary folder."""

from __future__ import annotations

from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.dataset
import pyarrow.parquet
from tqdm import tqdm

from loader.core.dataset import OnDisk
from loader.core.packed import runs
from loader.formats.own import events

BATCH = 2_000_000  # rows that are put in order at a time
GROUP = 16_384  # rows that can be read from a file without the others


class Pile:
    """Takes tables of ratings in any order of users, and gives them back as `Dataset` has them."""

    def __init__(self) -> None:
        self._folder = TemporaryDirectory(prefix="reelgraph-")
        self._paths: list[Path] = []
        self._sizes = pd.Series(dtype="int64", index=pd.Index([], dtype="string"))

    def add(self, ratings: pd.DataFrame) -> None:
        users = ratings["user_id"].cat
        self._sizes = self._sizes.add(
            ratings["user_id"].value_counts(sort=False).set_axis(users.categories), fill_value=0
        )
        in_order = ratings.take(np.lexsort((ratings["sequence"].to_numpy(np.int64, na_value=0), users.codes)))
        table = pa.Table.from_pandas(in_order.drop(columns="sequence"), preserve_index=False)
        as_text = [pa.field(name, pa.string()) for name in table.column_names[:2]]
        self._paths.append(Path(self._folder.name, f"part-{len(self._paths)}.parquet"))
        schema = pa.schema([*as_text, *list(table.schema)[2:]])
        pyarrow.parquet.write_table(table.cast(schema), self._paths[-1], row_group_size=GROUP)

    def sorted(self, notes: list[str]) -> OnDisk:
        """A user and film that are in several parts are settled as they would be in one table."""
        sizes, user = self._sizes[self._sizes > 0].sort_index(), pyarrow.dataset.field("user_id")
        parts, batches = pyarrow.dataset.dataset(self._paths), []
        for first, last in tqdm(
            runs(sizes.to_numpy(np.int64), BATCH), "Sorting", leave=False, disable=None, delay=1
        ):
            rows = parts.to_table(filter=(user >= sizes.index[first]) & (user <= sizes.index[last - 1]))
            users, movies = (
                rows[name].dictionary_encode().to_pandas().array for name in ("user_id", "movie_id")
            )
            seconds = rows["timestamp"].to_pandas(types_mapper={pa.int64(): pd.Int64Dtype()}.get).array
            table = events.together([events.Read(users, movies, rows["rating"].to_numpy(), seconds)], notes)
            batches.append(Path(self._folder.name, f"batch-{first}.parquet"))
            table.to_parquet(batches[-1], index=False)
        for path in self._paths:
            path.unlink()
        return OnDisk(self._folder, batches, sizes.index)
