"""The plots of `study`, `compare` and `estimate`."""

import textwrap
from pathlib import Path

import polars as pl
from matplotlib.axes import Axes
from matplotlib.dates import AutoDateLocator, ConciseDateFormatter, date2num
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import FuncFormatter, MaxNLocator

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
        axis.locator_params(axis="x", nbins=4)
        axis.grid(axis="x", alpha=0.3)
        _finish(axis, part["measure"][0])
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


def plot_estimates(rows: pl.DataFrame, title: str, path: Path) -> None:
    """A panel for each topic of `estimate`, with each group's share and interval, over time if there are periods."""
    if not (panels := rows.partition_by("topic", maintain_order=True)):
        raise GraphkbError("there are no posts, so there is nothing to draw")
    groups = rows["group"].unique(maintain_order=True).to_list()
    periods = rows["period"].drop_nulls().unique().sort()
    columns = min(3, len(panels))
    lines = -(-len(panels) // columns)
    height = 2.1 if len(periods) else 0.3 * len(groups) + 0.8
    figure = Figure(figsize=(max(3.7 * columns + 0.6, 7), lines * height + 1.2), layout="constrained")
    axes = figure.subplots(lines, columns, squeeze=False).ravel()
    step = min(periods.cast(pl.Int32).diff().drop_nulls().to_list(), default=1)
    for axis, part in zip(axes, panels, strict=False):
        for number, group in enumerate(groups):
            own, colour = part.filter(pl.col("group").eq_missing(group)), f"C{number % 10}"
            share, low, high, machine = (own[name].to_numpy() for name in ("share", "low", "high", "machine_share"))
            if len(periods):
                at = date2num(own["period"].to_numpy()) + 0.4 * step * (number - (len(groups) - 1) / 2) / len(groups)
                axis.vlines(at, low, high, color=colour, linewidth=1.5, alpha=0.6)
                axis.plot(at, share, "o-", color=colour, markersize=4, linewidth=1)
                axis.plot(at, machine, "x", color=colour, markersize=4, alpha=0.7)
            else:
                axis.hlines([number], low, high, color=colour, linewidth=2)
                axis.plot(share, [number], "o", machine, [number], "x", color=colour)
        shares = axis.yaxis if len(periods) else axis.xaxis
        if len(periods):
            axis.xaxis.set_major_locator(dates := AutoDateLocator(minticks=2, maxticks=6))
            axis.xaxis.set_major_formatter(ConciseDateFormatter(dates))
            axis.set_ylim(bottom=0)
        else:
            axis.set_yticks(range(len(groups)), [(group or "")[:30] for group in groups], parse_math=False)
            axis.set(xlim=(0, 1.08 * axis.get_xlim()[1]), ylim=(len(groups) - 0.4, -0.6))
        shares.set_major_locator(MaxNLocator(4))
        shares.set_major_formatter(FuncFormatter(lambda share, _: f"{100 * share:g}%"))
        shares.grid(alpha=0.3)
        _finish(axis, textwrap.fill(part["topic"][0].replace("_", " "), 38))
    for unused in axes[len(panels) :]:
        unused.set_visible(False)
    if len(periods) and groups != [None]:
        keys = [Line2D([], [], color=f"C{number % 10}", marker="o") for number in range(len(groups))]
        legend = figure.legend(keys, [each[:30] for each in groups], loc="outside lower center", ncols=5, frameon=False)
        for text in legend.get_texts():
            text.set_parse_math(False)
    figure.suptitle(f"{title}\n● corrected, with its 95% interval     × the classifier alone", parse_math=False)
    figure.savefig(path, dpi=110)


def _finish(axis: Axes, title: str) -> None:
    axis.set_title(title, loc="left", fontsize=10, fontweight="bold", parse_math=False)
    axis.spines[["top", "right"]].set_visible(False)
