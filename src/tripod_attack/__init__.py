"""Tripod Attack: a first-person horror game whose every enemy runs on Lurker's public API.

Start it with ``lurker play``.
"""

from __future__ import annotations

import importlib.util
from typing import Any

import lurker
from tripod_attack._options import Options

__all__ = ["main"]


def main(*, headless: bool = False, **choices: Any) -> None:
    """Play. The keywords are the options of ``lurker play``, with ``size`` as a pair."""
    options = Options(**choices)
    if options.record and not options.record.parent.is_dir():
        raise lurker.BadFileError(
            f"{options.record}: the folder {options.record.parent} does not exist. Make it."
        )
    if headless:
        from tripod_attack._headless import play

        play(options)
        return
    if importlib.util.find_spec("panda3d") is None:
        raise lurker.MissingExtraError(
            "Tripod Attack's window needs panda3d, which is not installed. Install it with: "
            'pip install panda3d (or, in a checkout of Lurker: pip install ".[panda3d]")'
        )
    from tripod_attack._view.window import open_window

    base = open_window(options.size)
    from tripod_attack._view.app import App

    App(base, options).run()
