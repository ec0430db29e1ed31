"""``lurker demo``"""

from __future__ import annotations

import contextlib
from pathlib import Path
from typing import Annotated, Any

import typer

import lurker
from lurker._checks import number, whole
from lurker._errors import BadValueError, suggest
from lurker.apps._demo._scenes import DEFAULT, MIXED, NAMES, PLATFORMER, SCENES
from lurker.apps._display import why_no_window
from lurker.apps._level_options import flag, reads_a_level
from lurker.apps._scenario_options import Brains, importable

_HEADLESS_SECONDS = 60.0
_MOST_ENEMIES = 100_000


@reads_a_level
def demo(
    file: Annotated[
        Path | None,
        typer.Argument(metavar="FILE", help="A level or a scenario, in place of the scene's."),
    ] = None,
    scene: Annotated[str | None, typer.Option(help=f"One of: {', '.join(NAMES)}.")] = None,
    headless: Annotated[
        bool, typer.Option("--headless", help="Let a bot play, and print the events.")
    ] = False,
    seconds: Annotated[
        float | None, typer.Option(help="Stop after this long. With no window, 60 by default.")
    ] = None,
    seed: Annotated[int, typer.Option(help="The same seed gives the same game.")] = 0,
    enemies: Annotated[
        int | None, typer.Option(help="Place this many at random, in place of the markers'.")
    ] = None,
    record: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write a recording for lurker view.")
    ] = None,
    brains: Brains = None,
    *,
    reading: dict[str, Any],
) -> None:
    """Sneak past enemies, in a level of ours or of yours."""
    if scene is not None and scene not in NAMES:
        raise BadValueError(f"There is no scene {scene!r}. {suggest(scene, NAMES)}")
    if seconds is not None:
        number(seconds, "--seconds", least=0, most=1e9)
    if enemies is not None:
        whole(enemies, "--enemies", least=0, most=_MOST_ENEMIES)
    if file is None and reading:
        first = flag(next(iter(reading)))
        raise BadValueError(f"{first} says how to read a level file: name one, or leave it out.")

    if scene == PLATFORMER or "side_view" in reading:
        if scene not in (None, PLATFORMER):
            raise BadValueError(f"The scene {scene!r} is seen from above. Leave out --scene.")
        _platformer(file, reading, seed, enemies, headless or _no_display(), seconds, record)
        return

    from lurker.apps._demo import _maps
    from lurker.apps._demo._editing import Editing, edited_game
    from lurker.apps._demo._game import Setting
    from lurker.apps._demo._headless import play_headless
    from lurker.apps._demo._recordings import Recordings
    from lurker.playtest import Scenario
    from lurker.playtest._scenario import setup_of
    from lurker.playtest._scenario_file import is_scenario

    chosen = MIXED if file and not scene else SCENES[scene or DEFAULT]
    reference = brains and importable(brains) if file and is_scenario(file) else None

    def load() -> Setting:
        if file and is_scenario(file):
            scenario = Scenario.load(file, brains=reference, **reading)
            return Setting(scenario.level, chosen, seed, enemies, scenario)
        ground = lurker.load_level(file, **reading) if file else getattr(_maps, chosen.map)()
        return Setting(ground, chosen, seed, enemies)

    editing = Editing(load, edited_game, reference)
    setting = editing.setting
    y_up = setup_of(setting.scenario).y_up if setting.scenario else "y_up" in reading
    headless = headless or _no_display()
    # A world compiles its kernels on all cores at once. Placing the cast would do some one by one.
    lurker.World(setting.level)
    with contextlib.closing(Recordings(record)) as recordings:
        if headless:
            play_headless(setting, _HEADLESS_SECONDS if seconds is None else seconds, recordings)
        else:
            from lurker.apps._demo._window import play_in_window

            play_in_window(editing, seconds, y_up, recordings)


def _no_display() -> bool:
    if reason := why_no_window("The demo's window"):
        print(f"There is no display ({reason}), so a bot plays and the events are printed.")
    return bool(reason)


def _platformer(
    file: Path | None,
    reading: dict[str, Any],
    seed: int,
    enemies: int | None,
    headless: bool,
    seconds: float | None,
    record: Path | None,
) -> None:
    from lurker.apps._demo._editing import Editing
    from lurker.apps._demo._platformer import Platformer, play_platformer_headless, rooftops
    from lurker.apps._demo._recordings import Recordings

    reading["side_view"] = True
    editing: Editing[lurker.Level, Platformer] = Editing(
        lambda: lurker.load_level(file, **reading) if file else rooftops(),
        lambda _, level: Platformer(level, seed, enemies),
    )
    level = editing.setting
    with contextlib.closing(Recordings(record)) as recordings:
        if headless:
            seconds = _HEADLESS_SECONDS if seconds is None else seconds
            play_platformer_headless(Platformer(level, seed, enemies), seconds, recordings)
        else:
            from lurker.apps._demo._platformer_window import PlatformerWindow
            from lurker.apps._demo._window import run_window

            run_window(
                lambda: Platformer(level, seed, enemies),
                lambda screen, game: PlatformerWindow(screen, game, recordings, editing),
                seconds,
            )
