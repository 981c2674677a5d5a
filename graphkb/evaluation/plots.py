"""The plots of `study` and `compare`."""

from pathlib import Path

import polars as pl
from matplotlib.figure import Figure

from graphkb.core.errors import GraphkbError, one_of
from graphkb.core.types import StrPath

_COLOURS = ("#2a6f97", "#d9822b", "#5b8c5a")


def check_plot_name(path: StrPath | None) -> None:
    """Refuse a file that cannot be drawn in, before the work that it would show."""
    if path:
        one_of("kind of picture", Path(path).suffix.lower(), [".png", ".svg", ".pdf"])


def plot_groups(rows: pl.DataFrame, title: str, path: Path) -> None:
    """A panel for each measure of `compare` that is not 0 for everyone, with each group's mean and interval."""
    panels = rows.filter((pl.col("mean") != 0).any().over("measure")).partition_by("measure", maintain_order=True)
    if not panels:
        raise GraphkbError("no measure is known for these people, so there is nothing to draw")
    columns, groups = min(4, len(panels)), len(panels[0])
    lines = -(-len(panels) // columns)
    figure = Figure(figsize=(3.1 * columns + 1, lines * (0.28 * groups + 0.75) + 0.7), layout="constrained")
    axes = figure.subplots(lines, columns, squeeze=False, sharey=True).ravel()
    for axis, part in zip(axes, panels, strict=False):
        for height, row in enumerate(part.iter_rows(named=True)):
            colour = f"C{height % 10}"
            if row["low"] is not None:
                axis.hlines(height, row["low"], row["high"], color=colour, linewidth=2)
            if row["mean"] is not None:
                axis.plot(
                    row["mean"], height, "o", color=colour, markerfacecolor="white" if row["too_small"] else colour
                )
        axis.set_yticks(range(groups), part["group"].str.head(30).to_list(), parse_math=False)
        axis.set_ylim(groups - 0.4, -0.6)
        axis.set_title(part["measure"][0], loc="left", fontsize=10, fontweight="bold", parse_math=False)
        axis.locator_params(axis="x", nbins=4)
        axis.grid(axis="x", alpha=0.3)
        axis.spines[["top", "right"]].set_visible(False)
    for unused in axes[len(panels) :]:
        unused.set_visible(False)
    hollow = "\nA hollow point is a group that is too small to tell" if rows["too_small"].any() else ""
    figure.suptitle(f"{title}, with 95% intervals over people{hollow}", parse_math=False)
    figure.savefig(path, dpi=110)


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
