"""A content image, and the text that describes it."""

from dataclasses import asdict, dataclass
from typing import Any

from crawler.attributes.words import split_words


@dataclass(frozen=True)
class ImageContext:
    alt: str = ""  # the alternative text, and the tooltip
    caption: str = ""
    link_text: str = ""  # a card's headline, or the link that the image is in
    nearby: str = ""

    @property
    def parts(self) -> list[str]:
        """The texts that are not empty and do not repeat an earlier one."""
        distinct: dict[str, str] = {}
        for part in (self.alt, self.caption, self.link_text, self.nearby):
            words = "".join(f"{word} " for word in split_words(part))
            if words and not any(earlier.startswith(words) for earlier in distinct):
                distinct[words] = part
        return list(distinct.values())

    @property
    def text(self) -> str:
        return " ".join(self.parts)

    @property
    def merit(self) -> tuple[bool, int]:
        """Of two pages that show one image, the one with a caption describes it better."""
        return bool(self.caption), len(self.text)


@dataclass(frozen=True)
class Image:
    index: int  # among the page's `img` elements, from 0
    url: str
    width: int | None  # in CSS pixels: as rendered, or else as the page states it
    height: int | None
    context: ImageContext
    keywords: tuple[str, ...]


def image_row(image: Image) -> dict[str, Any]:
    return {
        "index": image.index,
        "url": image.url,
        "width": image.width,
        "height": image.height,
        "context": image.context.text,
        "keywords": list(image.keywords),
    } | asdict(image.context)
