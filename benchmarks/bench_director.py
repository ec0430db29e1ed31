"""The director: ten-minute games on real levels, with a weak bot and a strong one."""

from __future__ import annotations

import itertools
import sys
from collections.abc import Iterator

from report import ROOT, Row, real_level, show

import lurker

sys.path.append(str(ROOT / "tests"))
from directing import STRONG, WEAK, Outcome, directed

LEVELS = ("grids/den520d.map", "tiled/kidscancode/level1.tmx", "meshes/dungeon.obj")
SECONDS, CAP = 600, 30


def _longest_fade(game: Outcome) -> float:
    """The longest wait from a peak to its rest, counting one that the end of the game cut short."""
    spans = itertools.pairwise([*game.phases, (SECONDS, "")])
    return max((end - start for (start, phase), (end, _) in spans if phase == "fade"), default=0)


def measure() -> Iterator[Row]:
    """The fixed rate sends as many enemies as the director sent the two bots on average."""
    for name in LEVELS:
        level = lurker.load_level(real_level(name))
        games = [directed(level, SECONDS, kills_every=pace) for pace in (WEAK, STRONG)]
        spawned, seen = sum(it.spawned for it in games), sum(it.seen_appearing for it in games)
        most = max(each.most_alive for each in games)
        cycles = [[phase for _, phase in each.phases] for each in games]
        peaks, rests = (sum(each.count(phase) for each in cycles) for phase in ("peak", "relax"))
        order = itertools.cycle(("peak", "fade", "relax", "build_up"))
        expected = list(itertools.islice(order, max(map(len, cycles))))
        sound = all(each == expected[: len(each)] for each in cycles) and not seen and most <= CAP
        found = f"{seen} of {spawned} seen to appear; at most {most}; {peaks} peaks, {rests} rests"
        found += f"; longest fade {max(map(_longest_fade, games)):.0f} s"
        yield Row(f"A director on `{name}`", found, "", f"none; {CAP}", sound and rests > 0)

        rate = spawned / 2 / SECONDS
        fixed = [directed(level, SECONDS, kills_every=n, fixed_rate=rate) for n in (WEAK, STRONG)]
        ours, peer = (" and ".join(f"{it.stressed:.0%}" for it in pair) for pair in (games, fixed))
        gaps = [abs(weak.stressed - strong.stressed) for weak, strong in (games, fixed)]
        work = "Time under high stress, for a weak bot and a strong one"
        yield Row(work, ours, f"A fixed rate: {peer}", "more alike", gaps[0] < gaps[1])


if __name__ == "__main__":
    show(measure())
