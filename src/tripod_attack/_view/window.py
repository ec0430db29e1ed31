"""Opening the window, or saying why it cannot be done."""

from __future__ import annotations

import os
from typing import Any

from direct.showbase.ShowBase import ShowBase
from panda3d import core

import lurker

_SOFTWARE = ("llvmpipe", "softpipe", "swrast", "software", "basic render", "gdi generic")
_HEADLESS = "To watch a bot play with no window: lurker play --headless --bot careful"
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


def open_window(size: tuple[int, int], *, offscreen: bool = False) -> Any:
    """Start Panda3D. ``offscreen`` needs no display, and is for tests and pictures."""
    config = f"{_CONFIG}win-size {size[0]} {size[1]}"
    if offscreen:
        config += "\nwindow-type offscreen\naudio-library-name null"
        config += "\nload-display p3headlessgl" * (
            not os.environ.get("DISPLAY") and os.name == "posix"
        )
    core.load_prc_file_data("tripod-attack", config)
    os.environ.setdefault("ALSOFT_LOGLEVEL", "0")  # a missing sound device is not worth a complaint
    try:
        base = ShowBase()
    except Exception as error:  # Panda3D raises the bare class
        raise lurker.LurkerError(
            "Tripod Attack could not open a window: there is no display, or it has no OpenGL. "
            f"Run it on a desktop (on Linux, with DISPLAY set). {_HEADLESS}"
        ) from error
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
