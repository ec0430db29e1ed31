"""Opening the window, or saying why it cannot be done."""

from __future__ import annotations

import contextlib
import os
import sys
from collections.abc import Iterator
from typing import Any

from direct.showbase.ShowBase import ShowBase
from panda3d import core

import lurker

_SOFTWARE = ("llvmpipe", "softpipe", "swrast", "software", "basic render", "gdi generic")
_HEADLESS = "To watch a bot play with no window: lurker play --headless --bot careful"
_NO_WINDOW = (
    "Tripod Attack could not open a window: there is no display, or it has no OpenGL. "
    f"Run it on a desktop (on Linux, with DISPLAY set). {_HEADLESS}"
)
_CONFIG = """
window-title Tripod Attack
textures-power-2 none
print-pipe-types false
notify-level-device fatal
notify-level-audio fatal
notify-level-display fatal
notify-level-glgsg error
model-cache-dir
"""


@contextlib.contextmanager
def _hushed() -> Iterator[None]:
    """With no sound device, the system's audio library prints pages of complaints from C."""
    if os.name != "posix":
        yield
        return
    kept = os.dup(2)
    try:
        with open(os.devnull, "wb") as nowhere:
            os.dup2(nowhere.fileno(), 2)
        yield
    finally:
        os.dup2(kept, 2)
        os.close(kept)


def open_window(size: tuple[int, int], *, offscreen: bool = False) -> Any:
    """Start Panda3D. ``offscreen`` needs no display, and is for tests and pictures."""
    config = f"{_CONFIG}win-size {size[0]} {size[1]}"
    no_display = sys.platform == "linux" and not os.environ.get("DISPLAY")
    if offscreen:
        config += "\nwindow-type offscreen\naudio-library-name null"
        config += "\nload-display p3headlessgl" * no_display
    elif no_display:  # Panda3D would try display :0, which may be somebody else's
        raise lurker.LurkerError(_NO_WINDOW)
    core.load_prc_file_data("tripod-attack", config)
    try:
        with _hushed():
            base = ShowBase()
    except Exception as error:  # Panda3D raises the bare class
        raise lurker.LurkerError(_NO_WINDOW) from error
    if not base.win.gsg.supports_glsl:
        base.destroy()
        raise lurker.LurkerError(
            f"Tripod Attack needs OpenGL 2.1 with shaders. Update the graphics driver. {_HEADLESS}"
        )
    base.disable_mouse()
    base.set_background_color(0.01, 0.015, 0.025)
    base.camLens.set_near_far(0.12, 600)
    for thrower in base.buttonThrowers or ():
        # Otherwise W with Shift held would arrive as another key, "shift-w".
        thrower.node().set_modifier_buttons(core.ModifierButtons())
        thrower.node().set_button_down_event("key-down")
        thrower.node().set_button_up_event("key-up")
    return base


def is_software(base: Any) -> bool:
    """Whether the processor is doing the drawing."""
    return any(name in base.win.gsg.driver_renderer.lower() for name in _SOFTWARE)
