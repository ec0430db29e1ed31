"""A playtest of 1,000 one-minute runs with 10 guards, from the command line, and an audit.

With a number, as in ``python bench_playtest.py 20``, it plays that many runs instead.
"""

import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from report import ROOT, Row, show

ROOMS, SIDE = 10, 16
MINUTE = 60


def corridor():
    """Ten pillared rooms in a zigzag, each with a guard on patrol.

    A run that ended early would flatter the figure, so the goal is over a minute away even at a
    run, and the player cannot be killed. Sightings, chases and fights all go on as usual.
    """
    width, depth = ROOMS * SIDE + 1, 2 * SIDE + 9
    cells = [["#" if x % SIDE == 0 else "." for x in range(width)] for _ in range(depth)]
    text = ""
    for room in range(ROOMS):
        left, door = room * SIDE, 1 if room % 2 else depth - 3
        for y in (door, door + 1):
            cells[y][left] = "." if room else "#"
        for y in range(5, depth - 5, 6):
            for x in (3, 4, 8, 12, 13):
                cells[y][left + x] = cells[y + 1][left + x] = "#"
        route = [[left + x, y] for x, y in ((6.5, 3), (10.5, 3), (10.5, 38), (6.5, 38))]
        text += f"[[enemies]]\nroute = {route[room % 4 :] + route[: room % 4]}\n"
    rows = "\n".join(map("".join, cells))
    player = f"[player]\nstart = [2, 39]\ngoal = [{width - 3}, 39]\nhealth = 1e6\n"
    return f'seconds = {MINUTE}\n[level]\nrows = """\n{rows}\n"""\n{player}{text}'


def timed(*arguments):
    start = time.perf_counter()
    command = [sys.executable, "-m", "lurker", *map(str, arguments)]
    subprocess.run(command, check=True, capture_output=True)
    return time.perf_counter() - start


def measure(runs: int = 1000) -> list[Row]:
    with tempfile.TemporaryDirectory() as folder:
        file, data = Path(folder, "corridor.toml"), Path(folder, "runs.json")
        file.write_text(corridor())
        timed("playtest", file, "--runs", 1, "--seconds", 1)  # compiles
        # The sneak is the costlier bot. A new journal means that no run is taken from an old one.
        options = ["--bot", "sneak", "--runs", runs, "--journal", Path(folder, "journal")]
        seconds = timed("playtest", file, *options, "--json", data)
        played = json.loads(data.read_text())["results"][0]["runs"]
        assert [run["seconds"] for run in played] == [MINUTE] * runs
        museum = ["audit", ROOT / "examples" / "museum.toml", "--html", Path(folder, "page.html")]
        auditing = min(timed(*museum) for _ in range(2))
    goal = "under 300 s" if runs == 1000 else ""
    work = f"{runs:,} full one-minute runs, 10 guards, sneaking bot"
    return [
        Row(work, f"{seconds:.0f} s", goal=goal, met=seconds < 300 if goal else None),
        Row("Audit of the example scenario, with its page", f"{auditing:.1f} s"),
    ]


if __name__ == "__main__":
    show(measure(*map(int, sys.argv[1:])))
