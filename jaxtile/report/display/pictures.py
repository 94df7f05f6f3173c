"""Pictures, as transparent PNGs in colours that read on both light and dark pages."""

from __future__ import annotations

import io
from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap, to_rgba
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from jaxtile.report.display.document import MemoryProfile, TileGrid
from jaxtile.units import format_size, parse_size

_INK, _BEFORE, _AFTER, _BUDGET = "#848b96", "#d9773b", "#3d8fdd", "#2f9e5b"  # as in style.css
_MOST_OUTLINED = 40  # tiles along a side


def memory(profile: MemoryProfile) -> bytes:
    """Draws live memory before and after tiling, each on a scale of its own."""
    figure = Figure(figsize=(7.6, 1.75), layout="constrained")
    before, after = figure.subplots(1, 2)
    _panel(before, "original", [("", profile.before)], _BEFORE, profile.budget)
    _panel(after, "tiled", profile.after, _AFTER, profile.budget)
    return _png(figure)


def _panel(
    axes: Axes,
    title: str,
    calls: Sequence[tuple[str, Sequence[int]]],
    colour: str,
    budget: int | None,
) -> None:
    sizes = [size for _, profile in calls for size in profile] or [0]
    shows_budget = budget is not None and budget <= 4 * max(sizes)
    top = max(*sizes, (budget or 0) * shows_budget, 1)
    unit = format_size(top).split()[1]
    scale = parse_size(f"1 {unit}", "a unit")
    axes.stairs(np.divide(sizes, scale), fill=True, color=colour, alpha=0.3)
    axes.stairs(np.divide(sizes, scale), color=colour, linewidth=1.3)
    if budget is not None and shows_budget:
        axes.axhline(budget / scale, color=_BUDGET, linewidth=1, linestyle=(0, (4, 3)))
        axes.text(0, budget / scale, " budget", color=_BUDGET, size=8, va="bottom")
    ends = np.cumsum([len(profile) for _, profile in calls])
    for end in ends[:-1]:
        axes.axvline(end, color=_INK, linewidth=0.6)
    middles = [end - len(profile) / 2 for end, (_, profile) in zip(ends, calls)]
    axes.set_xticks(middles, [name or "ops, in order" for name, _ in calls])
    axes.set(xlim=(0, len(sizes)), ylim=(0, 1.18 * top / scale))
    axes.set_title(f"{title}: live {unit}", color=_INK, size=9, loc="left")
    axes.yaxis.set_major_locator(MaxNLocator(4))
    axes.tick_params(colors=_INK, labelsize=8, length=0)
    axes.grid(False)
    axes.spines[["top", "right"]].set_visible(False)
    axes.spines[["left", "bottom"]].set(color=_INK, linewidth=0.6)


def tile_grid(grid: TileGrid) -> bytes:
    """Draws the tiles that run in colour, and those that are skipped faintly."""
    figure = Figure(figsize=(1, 1))
    axes = figure.add_axes((0, 0, 1, 1))
    axes.set_axis_off()
    image = grid.live[:: -(-len(grid.live) // 200), :: -(-grid.live.shape[1] // 200)]
    for axis, count in enumerate(grid.live.shape):
        if count <= _MOST_OUTLINED:  # a clear gap after each tile
            width = 240 // count
            image = np.repeat(image, width, axis).astype(float)
            gaps = np.arange(count * width) % width >= width - (3 if count <= 16 else 1)
            np.moveaxis(image, axis, 0)[gaps] = np.nan
    colours = ListedColormap([to_rgba(_INK, 0.22), to_rgba(_AFTER)])
    axes.imshow(image, cmap=colours, vmin=0, vmax=1, aspect="auto", interpolation="nearest")
    return _png(figure, dpi=240)


def _png(figure: Figure, dpi: int = 180) -> bytes:
    file = io.BytesIO()
    figure.savefig(file, format="png", dpi=dpi, transparent=True, metadata={"Software": None})
    return file.getvalue()
