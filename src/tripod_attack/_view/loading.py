"""The slow start, done on another thread so that the window stays alive."""

from __future__ import annotations

import threading
import time
from typing import Any

import lurker
from tripod_attack._rules.game import Game
from tripod_attack._view.landscape import Set, paint_set
from tripod_attack._view.menus import Heading, Menu
from tripod_attack._view.speakers import recordings
from tripod_attack._village.village import village


def load(base: Any) -> Set:
    """Bake, paint and synthesise, behind the title and a line of progress."""
    doing = "Building the village"
    results: list[Set | BaseException] = []

    def say(task: str, done: float | None = None) -> None:
        nonlocal doing
        doing = task if done is None else f"{task[:1].upper()}{task[1:]}: {done:.0%}"

    def work() -> None:
        try:
            Game.new()  # compiles and bakes all that any game will need
            say("Lighting the fires")
            painted = paint_set(village())
            say("Listening")
            recordings()
            results.append(painted)
        except BaseException as error:
            results.append(error)

    screen = Menu(base, Heading(None, doing), [])
    lurker.on_progress(say)
    threading.Thread(target=work, daemon=True).start()
    try:
        while not results:
            screen.text.set(doing)
            base.taskMgr.step()
            time.sleep(0.15)
    finally:
        lurker.on_progress(None)
        screen.remove()
    if isinstance(results[0], BaseException):
        raise results[0]
    return results[0]
