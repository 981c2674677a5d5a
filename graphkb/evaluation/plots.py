"""The plots of `study`."""

from pathlib import Path

import polars as pl
from matplotlib.figure import Figure

from graphkb.core.errors import one_of
from graphkb.core.types import StrPath

_COLOURS = ("#2a6f97", "#d9822b", "#5b8c5a")


def check_plot_name(path: StrPath | None) -> None:
    """Refuse a file that cannot be drawn in, before the work that it would show."""
    if path:
        one_of("kind of picture", Path(path).suffix.lower(), [".png", ".svg", ".pdf"])


def plot_measures(rows: pl.DataFrame, panel: str, item: str, measures: dict[str, str], path: Path) -> None:
    """A panel for each value of `panel`, with dots for each `item`. `NAME_low` and `NAME_high` are intervals."""
    panels = rows.partition_by(panel, maintain_order=True)
    columns = min(2, len(panels))
    lines = -(-len(panels) // columns)
    tallest = [max(len(each) for each in panels[line * columns : (line + 1) * columns]) + 2 for line in range(lines)]
    figure = Figure(figsize=(5.5 * columns, 0.3 * sum(tallest) + 0.8), layout="constrained")
    axes = figure.subplots(lines, columns, squeeze=False, height_ratios=tallest).ravel()
    for axis, part in zip(axes, panels, strict=False):
        for number, (name, label) in enumerate(measures.items()):
            heights = [row + 0.22 * (number - (len(measures) - 1) / 2) for row in range(len(part))]
            if f"{name}_low" in part.columns:
                axis.hlines(heights, part[f"{name}_low"], part[f"{name}_high"], color=_COLOURS[number], alpha=0.5)
            axis.plot(part[name], heights, "osD"[number], color=_COLOURS[number], markersize=4.5, label=label)
        axis.set_yticks(range(len(part)), part[item].to_list(), parse_math=False)
        axis.set(xlim=(-0.02, 1.02), ylim=(len(part) - 0.4, -0.6))
        axis.set_title(part[panel][0], loc="left", fontweight="bold")
        axis.grid(axis="x", alpha=0.3)
        axis.spines[["top", "right"]].set_visible(False)
    for unused in axes[len(panels) :]:
        unused.set_visible(False)
    figure.legend(*axes[0].get_legend_handles_labels(), loc="outside upper center", ncols=len(measures), frameon=False)
    figure.savefig(path, dpi=110)
