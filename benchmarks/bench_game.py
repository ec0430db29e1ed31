"""Tripod Attack: what the AI and the picture cost in a frame, and how the bots fare."""

from __future__ import annotations

import importlib.util
import os
import statistics
import sys
import tempfile
import time

from report import Row, show

import lurker
from tripod_attack._bots import BOTS
from tripod_attack._headless import play
from tripod_attack._options import BotName, Options
from tripod_attack._rules.game import Game

SEEDS = range(20, 40)  # the game and the bots were tuned on others
FRAMES_APART = 60


def _percentile(values: list[float], share: float) -> float:
    return sorted(values)[int(len(values) * share)]


def _ai() -> Row:
    """All of Lurker's step and the game's own code for the Martians, over five minutes of play."""
    game, times = Game.new("normal", 0), []
    bot, step, follow = BOTS["careful"](game), lurker.World.step, game.martians.follow

    def timed(work):
        def run(*arguments):
            start = time.thread_time()
            result = work(*arguments)
            times[-1] += time.thread_time() - start
            return result

        return run

    lurker.World.step, game.martians.follow = timed(step), timed(follow)
    game.doors.follow = timed(game.doors.follow)
    try:
        while game.state.outcome is None and game.world.time < 300:
            times.append(0.0)
            game.step(1 / 60, bot.controls(1 / 60))
    finally:
        lurker.World.step = step
    mean, worst = statistics.fmean(times) * 1e3, _percentile(times, 0.99) * 1e3
    ours = f"{mean:.2f} ms (p99 {worst:.2f} ms)"
    return Row("Tripod Attack's AI, a frame at 60 Hz", ours, goal="under 1 ms", met=mean < 1)


def _bot(name: BotName) -> Row:
    ends = [play(Options(bot=name, seed=seed), lambda _: None).state.outcome for seed in SEEDS]
    won, died = ends.count("won"), ends.count("died")
    ours = f"won {won}, died {died}, of {len(SEEDS)}"
    goal, count = ("wins on most", won) if name == "careful" else ("dies on most", died)
    return Row(f"The {name} bot on normal", ours, goal=goal, met=count > len(SEEDS) / 2)


def _frames() -> Row:
    """Whole frames, spread over a game that a bot plays. With a display, it opens a real window."""
    work = "Low quality at 640 × 360"
    if importlib.util.find_spec("panda3d") is None:
        return Row(work, "not measured: pip install panda3d")
    from tripod_attack._view.app import App, Screen
    from tripod_attack._view.window import open_window

    offscreen = not os.environ.get("DISPLAY") and sys.platform == "linux"
    base = open_window((640, 360), offscreen=offscreen)
    with tempfile.TemporaryDirectory() as os.environ["TRIPOD_ATTACK_HOME"]:
        app = App(base, Options(bot="careful", seed=0, quality="low"))
    walls, start_cpu, cpu = [], 0.0, 0.0
    while app.screen is Screen.PLAYING and app.session.game.world.time < 300:
        for _ in range(FRAMES_APART):
            app.frame(1 / 20)
        for _ in range(2):
            start, start_cpu = time.perf_counter(), time.process_time()
            app.frame(1 / 30)
            base.taskMgr.step()
            if offscreen:  # with no flip to wait for, the driver would put the work off
                base.win.get_screenshot()
        walls.append(time.perf_counter() - start)
        cpu += time.process_time() - start_cpu
    renderer = base.win.gsg.driver_renderer.split()[0]
    base.destroy()
    rate, slow = 1 / statistics.fmean(walls), 1 / _percentile(walls, 0.95)
    ours = (
        f"{rate:.0f} fps (slowest 5%: {slow:.0f}; {cpu / len(walls) * 1e3:.0f} ms of CPU a frame)"
    )
    return Row(f"{work} on {renderer}", ours, goal="30 fps", met=rate >= 30)


def measure() -> list[Row]:
    """The AI's time, the frame rate, and the bots' results."""
    return [_ai(), _frames(), _bot("careful"), _bot("reckless")]


if __name__ == "__main__":
    show(measure())
