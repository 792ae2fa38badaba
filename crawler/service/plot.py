"""A crawl's forms against its fetches, as the geometry of a step plot."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count
from math import ceil

_MOST_TICKS = 5
_COLUMNS = 500  # steps finer than this cannot be seen


@dataclass(frozen=True)
class Plot:
    """A crawl's forms against its fetches. Positions are per cent, from the top left."""

    line: str  # an SVG path
    x_ticks: dict[int, float]
    y_ticks: dict[int, float]


def step_plot(found_at: Sequence[int], pages: int) -> Plot:
    """`found_at` has, for each form, the pages that had been fetched by then, ascending."""
    pages = max([pages, *found_at[-1:]])
    xs, ys = _ticks(pages), _ticks(len(found_at))
    heights = {round(page / xs[-1] * _COLUMNS): n for n, page in enumerate(found_at, 1)}
    steps = (f"H{100 * x / _COLUMNS:g}V{100 - 100 * n / ys[-1]:.2f}" for x, n in heights.items())
    end = round(pages / xs[-1] * _COLUMNS)
    return Plot(
        line=f"M0 100{''.join(steps)}H{100 * end / _COLUMNS:g}",
        x_ticks={x: round(100 * x / xs[-1], 2) for x in xs},
        y_ticks={y: round(100 - 100 * y / ys[-1], 2) for y in ys},
    )


def _ticks(top: int) -> range:
    """Round numbers from 0 to `top` or just past it."""
    steps = (factor * 10**power for power in count() for factor in (1, 2, 5))
    step = next(step for step in steps if step * _MOST_TICKS >= top)
    return range(0, max(ceil(top / step), 1) * step + 1, step)
