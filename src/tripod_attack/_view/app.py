"""The screens, and the ways between them."""

from __future__ import annotations

import contextlib
import enum
import math
import random
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from panda3d import core

import lurker
import lurker.debug
from tripod_attack._bots import BOTS, Bot
from tripod_attack._options import Options
from tripod_attack._rules import story
from tripod_attack._rules.cues import Cause
from tripod_attack._rules.difficulty import DIFFICULTIES
from tripod_attack._rules.game import Game
from tripod_attack._rules.player import Controls, bearing
from tripod_attack._rules.saving import load_game, save_game, save_path
from tripod_attack._settings import QUALITIES, Settings
from tripod_attack._view.assets import Assets, Node
from tripod_attack._view.hands import Hands
from tripod_attack._view.hud import Hud
from tripod_attack._view.landscape import Landscape
from tripod_attack._view.loading import load
from tripod_attack._view.menus import Choice, Heading, Menu, page
from tripod_attack._view.session import Session, Theatre
from tripod_attack._view.speakers import Speakers
from tripod_attack._view.widgets import BLOOD, GOLD
from tripod_attack._view.window import is_software
from tripod_attack._village.village import village

T = TypeVar("T")
_LINGER = {"died": 2.2, "won": 9.0}  # seconds between the end and its menu
_TAGLINE = "Nether Wenlow, the third night after the cylinder opened."


class Screen(enum.Enum):
    """What the player is looking at. Time passes on all but the last two."""

    TITLE = enum.auto()
    PLAYING = enum.auto()
    ENDING = enum.auto()
    READING = enum.auto()
    PAUSED = enum.auto()


def _cycled(options: Sequence[T], present: T, way: int) -> T:
    return options[(options.index(present) + way) % len(options)]


class App:
    """The whole game in a window. Call `frame` for each frame, or `run`."""

    def __init__(self, base: Any, options: Options) -> None:
        self._base, self._options = base, options
        self.settings = settings = Settings.load()
        settings.difficulty = options.difficulty or settings.difficulty
        settings.quality = (
            options.quality or settings.quality or ("low" if is_software(base) else "high")
        )
        self._set = load(base)
        landscape = Landscape(base, self._set, Assets(QUALITIES[settings.quality]))
        manager = base.sfxManagerList[0] if base.sfxManagerList else None
        self._theatre = Theatre(base, landscape, Hud(base), Speakers(manager))
        self._hands = Hands(base, settings)
        self._recording = contextlib.ExitStack()
        self._recordings = 0
        self._bot: Bot | None = None
        self._page: Node | None = None
        self._back: Callable[[], object] | None = None
        self._save_due = False
        self.menu: Menu | None = None
        self.running = True
        self.screen = Screen.TITLE
        self.session = Session(self._theatre, self._empty_village())
        self._title_menu()
        self._apply_settings()
        base.accept("key-down", self.key_down)
        base.accept("key-up", self._hands.release)
        base.accept("window-event", self._window_changed)
        if options.bot:
            self._new_game()

    def run(self) -> None:
        """Play until the player quits."""
        clock = core.ClockObject.get_global_clock()
        clock.mode, _ = clock.M_limited, clock.set_frame_rate(144)
        try:
            while self.running:
                self.frame(clock.dt)
                self._base.taskMgr.step()
        finally:
            self._recording.close()

    def frame(self, dt: float) -> None:
        """Move on by one frame."""
        game, dt = self.session.game, min(dt, 0.1)
        if self.menu:
            self.menu.hover()
        if self.screen is Screen.TITLE:
            self._drift(dt)
        elif self.screen is Screen.PLAYING:
            self._play(dt)
        elif self.screen is Screen.ENDING and (outcome := game.state.outcome):
            self.session.play(dt, Controls(heading=game.player.heading))
            if not self.menu and game.world.time > game.state.ended_at + _LINGER[outcome]:
                self._ending_menu()
        else:
            self.session.scene.show(0.0, [])

    def key_down(self, key: str) -> None:
        """Take a key or a mouse button."""
        if self.screen is Screen.READING:
            self._hands.press(key)
            if key in ("e", "escape", "enter", "space", "mouse1"):
                self._enter(Screen.PLAYING)
        elif self.menu:
            self._work_menu(self.menu, key)
        elif key == "f3":
            self.session.toggle_debug()
        elif self.screen is Screen.PLAYING:
            self._hands.press(key)
            if key == "escape":
                self._pause()
            elif key == "f5":
                self._theatre.hud.say(self._save())

    def _work_menu(self, menu: Menu, key: str) -> None:
        if key in ("arrow_up", "w", "arrow_down", "s"):
            menu.move(-1 if key in ("arrow_up", "w") else 1)
        elif key in ("arrow_left", "a", "arrow_right", "d"):
            menu.press(-1 if key in ("arrow_left", "a") else 1)
        elif key == "enter":
            menu.press()
        elif key == "mouse1":
            menu.click()
        elif key == "escape" and self._back:
            self._back()
        else:
            return
        self._theatre.speakers.once("torch", strength=0.5)

    def _window_changed(self, window: Any) -> None:
        properties = window.get_properties()
        if not properties.open:
            self._quit()
            return
        had_focus = self._base.mainWinForeground
        self._base.windowEvent(window)
        if (
            had_focus
            and not properties.foreground
            and self.screen is Screen.PLAYING
            and not self._bot
        ):
            self._pause()

    def _play(self, dt: float) -> None:
        game = self.session.game
        controls = self._bot.controls(dt) if self._bot else self._hands.controls(game.player, dt)
        self.session.scene.aiming = self._hands.aiming
        for cue in self.session.play(dt, controls):
            self._save_due |= cue.cause in (Cause.TAKE, Cause.BLAST) and not self._bot
            if cue.cause is Cause.READ and not self._bot:
                self._enter(Screen.READING)
                self._page = page(self._base, story.NOTES[cue.text])
        if game.state.outcome:
            self._enter(Screen.ENDING)
        elif self._save_due and game.calm:
            self._save_due = False
            if (said := self._save()) != "Saved.":
                self._theatre.hud.say(said)

    def _drift(self, dt: float) -> None:
        """Behind the title, the camera stands in the street and watches the mother."""
        game = self.session.game
        eye = village().ground.under(2.6 + math.sin(game.world.time * 0.1), -70, 1.7)
        self.session.play(dt, Controls(), (eye, bearing(eye, game.martians.hood) + 6, 13))

    def _enter(
        self, screen: Screen, menu: Menu | None = None, back: Callable[[], object] | None = None
    ) -> None:
        if self.menu:
            self.menu.remove()
        if self._page:
            self._page.remove_node()
        self.screen, self.menu, self._back, self._page = screen, menu, back, None
        self.session.scene.aiming = None
        self._theatre.hud.set_visible(screen is Screen.PLAYING)
        self._hands.capture(menu is None and not self._bot)

    def _show(self, game: Game) -> None:
        self._recording.close()
        self.session.close()
        self.session, self._bot, self._save_due = Session(self._theatre, game), None, False
        self._apply_settings()

    @staticmethod
    def _empty_village() -> Game:
        game = Game.new()
        game.target.alive = False
        return game

    def _begin(self, game: Game) -> None:
        self._show(game)
        if path := self._options.record:
            self._recordings += 1
            if self._recordings > 1:  # each game gets a file of its own
                path = path.with_stem(f"{path.stem}-{self._recordings}")
            self._recording.enter_context(lurker.debug.record(game.world, path))
        self._bot = BOTS[self._options.bot](game) if self._options.bot else None
        self._hands.let_go()
        self._enter(Screen.PLAYING)

    def _new_game(self) -> None:
        seed = random.randrange(1 << 30) if self._options.seed is None else self._options.seed
        self._begin(Game.new(self.settings.difficulty, seed))
        self._theatre.hud.say(
            "W A S D to walk, C to crouch, F for the torch. Esc shows the rest.", 8
        )

    def _continue(self) -> None:
        try:
            game = load_game(save_path())
        except lurker.LurkerError:
            self._tell("The saved game is damaged, or from another version. Start a new one.")
        else:
            self._begin(game)
            self._theatre.hud.say("")

    def _save(self) -> str:
        try:
            save_game(self.session.game, save_path())
        except lurker.LurkerError as error:
            return f"Not saved: {error}"
        return "Saved."

    def _tell(self, text: str) -> None:
        if self.menu:
            self.menu.text.set(text)

    def _quit(self) -> None:
        self.running = False

    def _to_title(self) -> None:
        self._show(self._empty_village())
        self._title_menu()

    def _title_menu(self) -> None:
        settings = self.settings

        def harder(way: int) -> None:
            settings.difficulty = _cycled(list(DIFFICULTIES), settings.difficulty, way)
            settings.store()

        choices = [
            *[Choice("Continue", lambda _: self._continue())] * save_path().is_file(),
            Choice("New game", lambda _: self._new_game()),
            Choice(
                "Difficulty",
                harder,
                lambda: settings.difficulty.title(),
                lambda: DIFFICULTIES[settings.difficulty].about,
            ),
            Choice("Settings", lambda _: self._settings_menu(self._title_menu)),
            Choice("Quit", lambda _: self._quit()),
        ]
        self._enter(Screen.TITLE, Menu(self._base, Heading(None, _TAGLINE), choices, controls=True))

    def _pause(self) -> None:
        def resume() -> None:
            self._enter(Screen.PLAYING)

        choices = [
            Choice("Resume", lambda _: resume()),
            Choice("Save", lambda _: self._tell(self._save())),
            Choice("Settings", lambda _: self._settings_menu(self._pause)),
            Choice("Back to the title", lambda _: self._to_title()),
            Choice("Quit", lambda _: self._quit()),
        ]
        self._theatre.speakers.hush()
        self._hands.let_go(stand=False)
        heading = Heading("Paused", f"{self.session.game.objective}.")
        self._enter(Screen.PAUSED, Menu(self._base, heading, choices, controls=True), resume)

    def _ending_menu(self) -> None:
        state = self.session.game.state
        minutes, seconds = divmod(round(state.ended_at), 60)
        won = state.outcome == "won"
        took = f"{minutes} min {seconds} s on {state.difficulty}"
        if won:
            heading = Heading("She is down", f"{story.VICTORY}\n\nYou won in {took}.", GOLD)
        else:
            epitaph = self.session.game.epitaph
            heading = Heading("You died", f"{epitaph}\n\nYou lasted {took}.", BLOOD)
        choices = [
            *[Choice("Continue from the last save", lambda _: self._continue())]
            * (save_path().is_file() and not won),
            Choice("New game", lambda _: self._new_game()),
            Choice("Back to the title", lambda _: self._to_title()),
            Choice("Quit", lambda _: self._quit()),
        ]
        self._theatre.speakers.once("dawn" if won else "knell")
        self._enter(Screen.ENDING, Menu(self._base, heading, choices), self._to_title)

    def _settings_menu(self, back: Callable[[], object]) -> None:
        settings = self.settings

        def setting(label: str, name: str, values: Sequence[object]) -> Choice:
            def change(way: int) -> None:
                present = getattr(settings, name)
                at_end = type(present) is int and present + way not in values
                setattr(settings, name, present if at_end else _cycled(values, present, way))
                settings.store()
                self._apply_settings()

            def shown() -> str:
                value = getattr(settings, name)
                return ("No", "Yes")[value] if isinstance(value, bool) else str(value).title()

            return Choice(label, change, shown)

        choices = [
            setting("Sensitivity", "sensitivity", range(1, 21)),
            setting("Invert look", "invert", (False, True)),
            setting("Volume", "volume", range(11)),
            setting("Brightness", "brightness", range(1, 11)),
            setting("Quality", "quality", list(QUALITIES)),
            Choice("Back", lambda _: back()),
        ]
        self._enter(self.screen, Menu(self._base, Heading("Settings"), choices), back)

    def _apply_settings(self) -> None:
        quality = QUALITIES[self.settings.quality or "low"]
        if quality != self._theatre.landscape.assets.quality:
            self.session.close()
            self._theatre.landscape.remove()
            self._theatre = self._theatre._replace(
                landscape=Landscape(self._base, self._set, Assets(quality))
            )
            self.session = Session(self._theatre, self.session.game)
        self._theatre.speakers.set_volume(self.settings.volume / 10)
        self.session.scene.brightness = 1.25 ** (self.settings.brightness - 4)
