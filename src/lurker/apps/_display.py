"""Finding out whether a window can open."""

from __future__ import annotations

import os
import sys

from lurker._errors import MissingExtraError, missing_extra

_UNSEEN_DRIVERS = ("dummy", "offscreen", "evdev")


def why_no_window(what: str) -> str | None:
    """Start pygame's display and return None, or else say why there is no screen to show it on."""
    chosen = os.environ.get("SDL_VIDEODRIVER")
    servers = os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")
    if chosen in _UNSEEN_DRIVERS:
        return f"SDL_VIDEODRIVER is {chosen}"
    if sys.platform not in ("win32", "darwin") and not (servers or chosen):
        return "neither DISPLAY nor WAYLAND_DISPLAY is set"
    os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
    try:
        import pygame
    except ImportError as error:
        raise missing_extra(what, "pygame-ce", "pygame") from error
    if not getattr(pygame, "IS_CE", False):
        raise MissingExtraError(
            f"{what} needs pygame-ce, but classic pygame is installed. They share their files, so "
            "remove both first: pip uninstall pygame pygame-ce, and then: pip install pygame-ce"
        )
    try:
        pygame.display.init()
    except pygame.error as error:
        return str(error)
    if pygame.display.get_driver() in _UNSEEN_DRIVERS:
        pygame.display.quit()
        return "no screen answered"
    return None
