"""A flat drawing that can be written as SVG or as PNG."""

from __future__ import annotations

import io
from collections.abc import Sequence
from typing import Literal, NamedTuple

from lurker._errors import BadFileError
from lurker._storage import AnyPath, as_path, write_bytes
from lurker.playtest._text import escaped, printable

Pixel = tuple[float, float]
Anchor = Literal["start", "middle", "end"]

_FINE, _SHARP = 4, 2  # A PNG is drawn at one scale and kept at the other, for smooth edges.
_ALIGNS: dict[Anchor, Literal["left", "centre", "right"]] = {
    "start": "left",
    "middle": "centre",
    "end": "right",
}


class Stroke(NamedTuple):
    """A line through points."""

    points: Sequence[Pixel]
    colour: str
    width: float = 1.0


class Disc(NamedTuple):
    """A filled circle."""

    at: Pixel
    colour: str
    radius: float


class Words(NamedTuple):
    """One line of text, centred on the height of ``at``."""

    at: Pixel
    text: str
    colour: str
    size: int = 12
    anchor: Anchor = "start"


class Diagram(NamedTuple):
    """Marks on a plain background, from the bottom up."""

    width: int
    height: int
    background: str
    marks: Sequence[Stroke | Disc | Words]

    def save(self, path: AnyPath) -> None:
        """Write it in the format that the file's ending names."""
        write_bytes(path, self.svg().encode() if checked_suffix(path) == ".svg" else self._png())

    def svg(self) -> str:
        """As a file's text, which can also stand in a page."""
        parts = [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{self.width}" height="{self.height}"'
            f' viewBox="0 0 {self.width} {self.height}" font-family="system-ui, sans-serif">',
            f'<rect width="100%" height="100%" fill="{self.background}"/>',
        ]
        for mark in self.marks:
            match mark:
                case Stroke(points, colour, width):
                    line = " ".join(f"{x:.1f},{y:.1f}" for x, y in points)
                    style = f'fill="none" stroke="{colour}" stroke-width="{width}"'
                    parts.append(f'<polyline points="{line}" {style}/>')
                case Disc((x, y), colour, radius):
                    parts.append(
                        f'<circle cx="{x:.1f}" cy="{y:.1f}" r="{radius}" fill="{colour}"/>'
                    )
                case Words((x, y), text, colour, size, anchor):
                    style = f'fill="{colour}" font-size="{size}" text-anchor="{anchor}" dy=".35em"'
                    parts.append(f'<text x="{x:.1f}" y="{y:.1f}" {style}>{escaped(text)}</text>')
        return "\n".join([*parts, "</svg>\n"])

    def _png(self) -> bytes:
        from PIL import Image, ImageColor

        from lurker.debug._canvas import Canvas

        canvas = Canvas(Image.new("RGB", (self.width, self.height), self.background), _FINE)
        for mark in self.marks:
            ink = ImageColor.getrgb(mark.colour)
            match mark:
                case Stroke(points, _, width):
                    canvas.line(points, ink, width, rounded=True)
                case Disc((x, y), _, radius):
                    canvas.disc(x, y, radius, ink)
                case Words((x, y), text, _, size, anchor):
                    canvas.text(x, y, printable(text), ink, size, _ALIGNS[anchor])
        stream = io.BytesIO()
        canvas.finished(_SHARP).save(stream, "PNG")
        return stream.getvalue()


def checked_suffix(path: AnyPath) -> str:
    """The ending of a plot's name."""
    if (suffix := as_path(path).suffix.lower()) not in (".png", ".svg"):
        raise BadFileError(f"{path}: a plot's name must end in .png or .svg.")
    return suffix
