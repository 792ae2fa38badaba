"""Where a browser drew things, read from the marks that `Browser.measure` leaves in a page."""

import re
from dataclasses import dataclass
from math import hypot

from crawler.net.measuring import BOX
from crawler.pages.text import Element

RADIUS = 0.3  # of the page's height, from the image's centre
_FOUR_NUMBERS = re.compile(r"(-?\d{1,9}) (-?\d{1,9}) (\d{1,9}) (\d{1,9})")


@dataclass(frozen=True)
class Box:
    x: int
    y: int
    width: int
    height: int

    @property
    def is_drawn(self) -> bool:
        return self.width > 0 and self.height > 0

    @property
    def centre(self) -> "Box":
        return Box(self.x + self.width // 2, self.y + self.height // 2, 0, 0)

    def gap_to(self, other: "Box") -> float:
        across = max(0, other.x - self.x - self.width, self.x - other.x - other.width)
        down = max(0, other.y - self.y - self.height, self.y - other.y - other.height)
        return hypot(across, down)


def box_of(element: Element) -> Box | None:
    """None if the page was not measured, or if the element is an image that did not load."""
    found = _FOUR_NUMBERS.fullmatch(element.get(BOX, ""))
    return Box(*map(int, found.groups())) if found else None
