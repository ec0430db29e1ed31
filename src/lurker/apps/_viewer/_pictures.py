"""What the viewer shows, as a still or an animation, with no window."""

from __future__ import annotations

import functools
import io
from pathlib import Path

from PIL import Image

from lurker._storage import write_bytes
from lurker.apps._viewer import _panel, _timeline
from lurker.apps._viewer._graph_picture import BrainGraph
from lurker.apps._viewer._viewer import Viewer
from lurker.debug._backdrop import backdrop
from lurker.debug._shape_picture import with_shapes

_SAMPLED = 12  # frames from which an animation's colours are chosen
_COLOURS = 255  # GIF's last is kept for the pixels that do not change


def field_of(size: tuple[int, int], panel: bool, timeline: bool) -> tuple[int, int]:
    """How much of a picture is left for the level."""
    return size[0] - panel * _panel.WIDTH, size[1] - timeline * _timeline.HEIGHT


class Camera:
    """Takes pictures of a viewer. Whatever room its field leaves goes to the panels."""

    def __init__(self, viewer: Viewer, size: tuple[int, int]) -> None:
        self._viewer, self._size = viewer, size
        self._backdrop = functools.lru_cache(1)(backdrop)
        self._graph = BrainGraph(viewer)
        self._panel = _panel.Panel(viewer, viewer.size[1], interactive=False)
        self._timeline = _timeline.Timeline(viewer, size[0])

    def still(self) -> Image.Image:
        """The present moment."""
        viewer, image = self._viewer, Image.new("RGB", self._size)
        if viewer.graph:
            image.paste(self._graph.draw().finished())
        else:
            level = self._backdrop(viewer.view, viewer.size)
            image.paste(with_shapes(level, viewer.view, viewer.shapes()))
        if viewer.size[0] < image.width:
            image.paste(self._panel.draw().finished(), (viewer.size[0], 0))
        if viewer.size[1] < image.height:
            image.paste(self._timeline.draw().finished(), (0, viewer.size[1]))
        return image

    def film(self, path: Path, frames: int, delay: int) -> None:
        """Write a GIF from the present moment on. ``delay`` is in milliseconds."""
        viewer = self._viewer
        viewer.playing = True
        times = [viewer.time + frame * delay / 1000 * viewer.speed for frame in range(frames)]
        # With one palette and no dithering, a pixel that stays the same costs nothing.
        palette = self._palette(times[:: max(frames // _SAMPLED, 1)])
        first, *rest = (
            self._at(time).quantize(palette=palette, dither=Image.Dither.NONE) for time in times
        )
        stream = io.BytesIO()
        first.save(stream, "GIF", save_all=True, append_images=rest, duration=delay, loop=0)
        write_bytes(path, stream.getvalue())

    def _at(self, time: float) -> Image.Image:
        self._viewer.seek(time)
        return self.still()

    def _palette(self, times: list[float]) -> Image.Image:
        width, height = self._size
        sheet = Image.new("RGB", (width, height * len(times)))
        for place, time in enumerate(times):
            sheet.paste(self._at(time), (0, place * height))
        return sheet.quantize(_COLOURS, Image.Quantize.FASTOCTREE)
