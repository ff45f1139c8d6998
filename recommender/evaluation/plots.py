"""The pictures that `evaluate --plot` draws."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from matplotlib.figure import Figure

from loader.packed import Array
from recommender.models.genres.bernoulli import CORRELATED

if TYPE_CHECKING:
    from recommender.evaluation.genres import GenreAccuracy


def plot_genres(
    path: str | Path,
    curves: Mapping[float, Sequence[GenreAccuracy]],
    labels: Array,
    correlations: Array,
    names: Sequence[str],
) -> None:
    figure = Figure(figsize=(14, 4.8), layout="constrained")
    accuracy, counts, matrix = figure.subplots(1, 3, width_ratios=[5, 2.4, 4.6])

    shares = [100 * share for share in curves]
    for rows in zip(*curves.values(), strict=True):
        width = 2.4 if rows[0].model in ("combined", "ridge") else 1.1
        (line,) = accuracy.plot(shares, [row.exact for row in rows], label=rows[0].model, linewidth=width)
        accuracy.plot(shares, [row.correlated for row in rows], ":", color=line.get_color(), linewidth=1)
    accuracy.set(title="Accuracy (dotted: with correlated genres)", xlabel="Training share, %", ylabel="%")
    accuracy.legend(ncols=4, loc="lower right", bbox_to_anchor=(1, 0.14), frameon=False)
    accuracy.grid(alpha=0.25)

    per_movie = 100 * np.bincount(labels.sum(axis=1).astype(int))[1:] / len(labels)
    counts.bar([str(count + 1) for count in range(len(per_movie))], per_movie)
    counts.set(title="Genres per movie", xlabel="Genres", ylabel="% of movies")

    others = np.where(np.eye(len(names), dtype=bool), np.nan, correlations)
    figure.colorbar(matrix.imshow(others, cmap="RdBu_r", vmin=-0.6, vmax=0.6), shrink=0.8)
    matrix.plot(*np.nonzero(others > CORRELATED), "k.", markersize=4)
    matrix.set_xticks(range(len(names)), names, rotation=90, fontsize=8, parse_math=False)
    matrix.set_yticks(range(len(names)), names, fontsize=8, parse_math=False)
    matrix.set_title(f"Correlation (dots: over {CORRELATED})")
    figure.savefig(path, dpi=100)
