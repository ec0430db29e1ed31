"""Text, pictures and bars on the flat screen, where the window is 2 units high."""

from __future__ import annotations

import functools
from typing import Any, Literal

from panda3d import core
from PIL import ImageFont

from tripod_attack._view.assets import Node, in_memory

Ink = tuple[float, float, float, float]
BONE: Ink = (0.92, 0.9, 0.83, 1)
GREY: Ink = (0.66, 0.7, 0.75, 1)
BLOOD: Ink = (0.95, 0.22, 0.14, 1)
GOLD: Ink = (1.0, 0.76, 0.32, 1)
ICE: Ink = (0.4, 0.92, 1.0, 1)
SOOT: Ink = (0, 0, 0, 0.55)


@functools.cache
def _font() -> Any:
    """Pillow's built-in typeface, which is the same on every system."""
    content = getattr(ImageFont.load_default(12), "font_bytes", None)
    if content is None:  # a Pillow without FreeType
        return core.TextNode.get_default_font()
    font = core.DynamicTextFont(in_memory("font.ttf", content))
    font.pixels_per_unit = 56
    font.page_size = 512, 512
    font.texture_margin = 4
    font.minfilter = core.SamplerState.FT_linear_mipmap_linear
    font.line_height = 1.25
    return font


def set_visible(node: Node, shown: object) -> None:
    """Show or hide a node."""
    if shown:
        node.show()
    else:
        node.hide()


class Label:
    """Some text. A ``plate`` keeps it readable over the moon or in torchlight."""

    def __init__(
        self,
        parent: Node,
        at: tuple[float, float],
        size: float,
        text: str = "",
        *,
        ink: Ink = BONE,
        align: Literal["left", "center", "right"] = "left",
        wrap: float = 0.0,
        plate: bool = False,
    ) -> None:
        self._text = core.TextNode("label")
        self._text.font = _font()
        self._text.align = getattr(core.TextNode, f"A_{align}")
        if wrap:
            self._text.wordwrap = wrap / size
        if sum(ink[:3]) > 1:
            self._text.shadow = 0.05, 0.05
            self._text.shadow_color = 0, 0, 0, 0.9
        if plate:
            self._text.card_color = 0.01, 0.015, 0.025, 0.5
            self._text.set_card_as_margin(0.3, 0.3, 0.0, 0.05)
        self.node = parent.attach_new_node(self._text)
        self.node.set_pos(at[0], 0, at[1])
        self.node.set_scale(size)
        self._shown: str | None = None
        self.set(text, ink)

    def set(self, text: str, ink: Ink | None = None) -> None:
        """Change it. Laying text out is slow, so the same words cost nothing."""
        if text != self._shown:
            self._text.text = self._shown = text
            set_visible(self.node, text)
        if ink:
            self.node.set_color_scale(ink)


def panel(
    parent: Node, frame: tuple[float, float, float, float], ink: Ink, picture: Any = None
) -> Node:
    """A rectangle, given as left, right, bottom and top."""
    maker = core.CardMaker("panel")
    maker.set_frame(*frame)
    node = parent.attach_new_node(maker.generate())
    node.set_color_scale(ink)
    node.set_transparency(core.TransparencyAttrib.M_alpha)
    if picture is not None:
        node.set_texture(picture)
    return node


class Bar:
    """A named gauge."""

    def __init__(
        self, parent: Node, at: tuple[float, float], name: str, width: float = 0.5
    ) -> None:
        root = parent.attach_new_node(name)
        root.set_pos(at[0], 0, at[1])
        Label(root, (-0.025, -0.004), 0.05, name, ink=GREY, align="right")
        panel(root, (-0.005, width + 0.005, -0.005, 0.029), SOOT)
        self._fill = panel(root, (0, width, 0, 0.024), BONE)

    def set(self, share: float, ink: Ink) -> None:
        """Fill it, from 0 to 1."""
        self._fill.set_sx(min(max(share, 1e-3), 1.0))
        self._fill.set_color_scale(ink)
