"""Plays the game's sounds from where they happen. With no sound device it does nothing."""

from __future__ import annotations

import functools
import itertools
import math
from collections.abc import Iterator
from typing import Any, NamedTuple

from panda3d import core

from tripod_attack._rules.cues import Cause, Cue
from tripod_attack._rules.game import HEALTH, Game
from tripod_attack._sound.recipes import RECIPES
from tripod_attack._sound.synth import wav
from tripod_attack._view.assets import in_memory
from tripod_attack._village.plan import Point, point
from tripod_attack._village.village import village


class Voice(NamedTuple):
    """How loud a sound is, within what distance it is that loud, and how many play at once."""

    volume: float
    carries: float = 0.0  # 0 is inside the player's head
    copies: int = 1


VOICES = {
    "alarm": Voice(0.8, 12, 2),
    "batter": Voice(1.0, 7, 2),
    "blast": Voice(1.0, 50),
    "breath": Voice(0.35),
    "charge": Voice(0.7, 30),
    "clatter": Voice(0.8, 8, 2),
    "cough": Voice(0.6),
    "crash": Voice(1.0, 70),
    "dawn": Voice(0.5),
    "door": Voice(0.6, 4),
    "dread": Voice(0.4),
    "drop": Voice(0.6, 25, 3),
    "fire": Voice(0.5, 3),
    "footfall": Voice(1.0, 22, 3),
    "heartbeat": Voice(0.9),
    "hiss": Voice(1.0, 7, 2),
    "horn": Voice(1.0, 65),
    "hum": Voice(0.4, 3, 3),
    "hurt": Voice(0.9, 0, 2),
    "knell": Voice(0.7),
    "leap": Voice(0.9, 6, 2),
    "ray": Voice(1.0, 20),
    "read": Voice(0.3),
    "skitter": Voice(0.8, 5, 3),
    "smash": Voice(1.0, 12),
    "step": Voice(0.4, 0, 2),
    "suspicion": Voice(0.5, 7, 2),
    "take": Voice(0.35),
    "throw": Voice(0.35),
    "torch": Voice(0.35),
    "wind": Voice(0.2),
}


@functools.cache
def recordings() -> dict[str, bytes]:
    """Every sound as a WAV file."""
    return {name: wav(recipe()) for name, recipe in RECIPES.items()}


class Speakers:
    """Call `play` after each step of the game."""

    def __init__(self, manager: Any) -> None:
        self._manager = manager
        self._sounds: dict[str, list[Any]] = {}
        self._turns: dict[str, Iterator[Any]] = {}
        self._count = itertools.count()
        if manager is None or not manager.is_valid():
            return
        for name, voice in VOICES.items():
            file = in_memory(f"{name}.wav", recordings()[name])
            sounds = [manager.get_sound(file, bool(voice.carries)) for _ in range(voice.copies)]
            for sound in sounds:
                sound.set_3d_min_distance(voice.carries or 1e6)
            self._sounds[name], self._turns[name] = sounds, itertools.cycle(sounds)

    def set_volume(self, share: float) -> None:
        """The volume of everything."""
        if self._sounds:
            self._manager.set_volume(share**1.5)

    def hush(self) -> None:
        """Stop everything."""
        if self._sounds:
            self._manager.stop_all_sounds()

    def once(self, name: str, at: Point | None = None, strength: float = 1.0) -> None:
        """Start one sound."""
        if name in self._turns:
            sound = next(self._turns[name])
            varied = name in ("step", "footfall", "leap", "drop", "clatter", "batter")
            sound.set_play_rate(1 + 0.09 * math.sin(next(self._count) * 2.4) * varied)
            sound.set_volume(VOICES[name].volume * strength)
            if at and VOICES[name].carries:
                sound.set_3d_attributes(*at, 0, 0, 0)
            sound.play()

    def play(self, game: Game, cues: list[Cue], camera: Any, dread: float) -> None:
        """Sound one frame of a game, as heard from the camera."""
        if not self._sounds:
            return
        ear, turn = point(camera.get_pos()), camera.get_quat()
        self._manager.audio_3d_set_listener_attributes(
            *ear, 0, 0, 0, *turn.get_forward(), *turn.get_up()
        )
        for cue in cues:
            self.once(
                cue.cause.name.lower(), cue.at, 1.0 if cue.cause is Cause.HURT else cue.strength
            )
        playing = game.state.outcome is None and game.target.alive
        fear = max(dread, 1 - 2.2 * game.health / HEALTH) * playing
        masked = game.player.mask and village().in_gas(ear)
        self._loop("wind", 1.0)
        self._loop("dread", max(0.0, dread * 1.6 - 0.6))
        self._loop("heartbeat", min(1.0, fear * 1.5), rate=1 + fear * 0.9)
        self._loop(
            "breath", float(playing and (masked or game.player.winded)), rate=1 + game.player.winded
        )
        running = [each for each in game.martians.chasers if math.hypot(*each.velocity) > 1]
        self._nearest("skitter", ear, [point(each.eye) for each in running])
        self._nearest("hum", ear, [point(each.eye) for each in game.martians.scouts if each.alive])
        self._nearest("fire", ear, [flame.at for flame in village().flames if flame.size > 1])

    def _loop(self, name: str, strength: float, *, rate: float = 1.0, copy: int = 0) -> None:
        sound = self._sounds[name][copy]
        sounding = sound.status() == core.AudioSound.PLAYING
        sound.set_volume(VOICES[name].volume * strength)
        sound.set_play_rate(rate)
        if strength > 0.02 and not sounding:
            sound.set_loop(True)
            sound.play()
        elif strength <= 0.02 and sounding:
            sound.stop()

    def _nearest(self, name: str, ear: Point, sources: list[Point]) -> None:
        """Give a looping sound's few copies to whichever of its sources are nearest."""
        sources.sort(key=lambda at: math.dist(at, ear))
        for copy, sound in enumerate(self._sounds[name]):
            strength = 0.0
            if copy < len(sources):
                sound.set_3d_attributes(*sources[copy], 0, 0, 0)
                strength = min(1.0, max(0.0, 2 - math.dist(sources[copy], ear) / 22))
            self._loop(name, strength, rate=1 + 0.04 * copy, copy=copy)
