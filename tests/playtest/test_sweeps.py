import contextlib
import json
import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from xml.etree import ElementTree

import pytest
from PIL import Image
from scenario_files import PATROL, SENTRY, SENTRY_ASIDE, YARD, command, dawdler, loaded, written
from support import ROOT

import lurker
from lurker.brains import RUNNING, action
from lurker.playtest import Rate, Scenario, play, sweep

pytestmark = pytest.mark.usefixtures("usual_progress")
VARY = {"sight.range": [2, 12]}


@pytest.fixture
def usual_progress():
    yield
    lurker.on_progress(None)


@pytest.fixture
def file(tmp_path):
    return written(tmp_path, YARD + PATROL)


class Counting(ThreadPoolExecutor):
    tasks = 0

    def submit(self, *arguments):
        self.tasks += 1
        return super().submit(*arguments)


def played(scenario, bots="rush", **options):
    """A sweep, and how many runs it really played."""
    with Counting(2) as executor:
        return sweep(scenario, bots, executor=executor, **options), executor.tasks


def wait_for(condition):
    deadline = time.monotonic() + 600
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


@pytest.mark.parametrize(
    ("count", "total", "low", "high"),
    [
        (81, 263, 0.2553, 0.3662),
        (15, 148, 0.0624, 0.1605),
        (0, 20, 0, 0.1611),
        (1, 29, 0.0061, 0.1718),
    ],
)
def test_intervals_solve_wilsons_equation(count, total, low, high):
    rate = Rate(count, total)
    assert (rate.low, rate.high) == pytest.approx((low, high), abs=1e-4)
    for end in (rate.low, rate.high):
        assert (rate.value - end) ** 2 == pytest.approx(1.959964**2 * end * (1 - end) / total)


def test_a_sweep_is_each_run_played_alone_wherever_it_is_played(file):
    scenario = Scenario.load(file)
    here = sweep(scenario, runs=5, seed=3, vary=VARY, workers=1)
    assert [(result.bot, result.values["sight.range"]) for result in here] == [
        *(("sneak", 2), ("sneak", 12), ("rush", 2), ("rush", 12))
    ]
    for result in here:
        runs = [play(scenario.vary(result.values), result.bot, seed=seed) for seed in range(3, 8)]
        assert list(result.runs) == runs
        assert result.detection == Rate(sum(run.detected for run in runs), 5)
    assert len(here) == 4
    assert len({run.seconds for run in here[1].runs}) > 1
    assert sweep(scenario, runs=5, seed=3, vary=VARY, workers=2) == here
    assert played(scenario, ["sneak", "rush"], runs=5, seed=3, vary=VARY)[0] == here


def test_rates_follow_the_varied_values(tmp_path):
    vary = {"sight.range": [0, 12], "attack.ranged": [True], "attack.reach": [12]}
    scenario = loaded(tmp_path, YARD + SENTRY_ASIDE + "[player]\nhealth = 1")
    found = sweep(scenario, "rush", runs=4, vary=vary, workers=1)
    rates = [(each.detection.value, each.death.value, each.escape.value) for each in found]
    assert rates == [(0, 0, 1), (1, 1, 0)]
    assert "100% (51-100)" in str(found)


def test_an_interruption_loses_no_finished_run(file, tmp_path):
    scenario, journal, shares = Scenario.load(file), tmp_path / "runs.jsonl", []

    def impatient(task, done):
        if task.startswith("playing"):
            shares.append(done)
            if done >= 0.5:
                raise KeyboardInterrupt

    lurker.on_progress(impatient)
    with pytest.raises(KeyboardInterrupt):
        sweep(scenario, "rush", runs=8, workers=1, journal=journal)
    assert shares == [0, 0.125, 0.25, 0.375, 0.5]
    lurker.on_progress(None)
    journal.write_bytes(journal.read_bytes()[:-9])  # as a crash in the middle of a line leaves it
    whole = sweep(scenario, "rush", runs=8, workers=1)
    assert played(scenario, runs=8, journal=journal) == (whole, 5)
    assert played(scenario, runs=8, journal=journal) == (whole, 0)
    assert played(scenario, runs=10, journal=journal)[1] == 2


@pytest.mark.parametrize(
    ("old", "new", "again"),
    [
        ("[player]", "# A comment changes nothing.\n[player]", 0),
        (".####", "..###", 2),
        ("health = 20", "health = 21", 2),
        ("[8, 1.5]", "[8, 1.4]", 2),
        ("[player]", "[[lights]]\nat = [1, 1]\nrange = 2\n[player]", 2),
        ("range = 9", "range = 8", 2),
    ],
)
def test_the_runs_of_a_changed_scenario_are_never_mixed_in(tmp_path, old, new, again):
    texts = {"level.toml": YARD + PATROL + 'profile = "own.toml"'}
    texts["own.toml"] = 'extends = "guard"\nsight.range = 9'
    for change, count in (((old, old), 2), ((old, new), again)):
        for name, text in texts.items():
            written(tmp_path, text.replace(*change), name)
        scenario = Scenario.load(tmp_path / "level.toml")
        assert played(scenario, runs=2, journal=tmp_path / "runs")[1] == count


def test_nor_are_those_of_a_changed_bot_or_time_limit(file, tmp_path):
    def at(gait):
        return lambda player: player.go_to(player.goal, gait=gait)

    scenario, options = Scenario.load(file), {"runs": 2, "journal": tmp_path / "runs"}
    counts = [played(scenario, at(gait), **options)[1] for gait in ("run", "walk", "run")]
    assert counts == [2, 2, 0]
    assert played(scenario, at("run"), seconds=1, **options)[1] == 2


def test_each_sweep_uses_the_brains_that_it_was_given(tmp_path):
    def stinging(damage):
        @action
        def sting(enemy):
            for each in enemy.world.targets:
                each.damage(damage)
            return RUNNING

        return loaded(tmp_path, YARD + SENTRY + 'brain = "own"', brains={"own": sting})

    assert [played(stinging(each), runs=1)[0][0].death.count for each in (0, 500)] == [0, 1]


def test_a_file_that_is_no_journal_is_left_alone(file):
    with pytest.raises(lurker.BadFileError, match="not a playtest journal"):
        sweep(Scenario.load(file), journal=file)
    assert file.read_text() == YARD + PATROL


def test_a_bot_that_cannot_be_sent_is_refused_with_the_fix(file):
    with pytest.raises(lurker.BadValueError, match="module:name"):
        sweep(Scenario.load(file), lambda player: None, runs=2, workers=2)


def test_a_goal_out_of_reach_is_warned_of(tmp_path):
    with pytest.warns(lurker.LurkerWarning, match="cannot reach the goal"):
        sweep(loaded(tmp_path, YARD + "[player]\ngoal = [9, 3.5]"), runs=1, seconds=1, workers=1)


def test_the_command_reports_plots_and_records(file, tmp_path, capsys):
    bots = written(tmp_path, "def stroll(player):\n    player.go_to(player.goal)", "strolling.py")
    data, plot, tape = (tmp_path / name for name in ("runs.json", "rates.png", "run.rec"))
    status, out, errors = command(
        *(capsys, "playtest", file, "--runs", 4, "--workers", 1, "--bot", f"{bots}:stroll"),
        *("--vary", "sight.range=2, 12", "--vary", "attack.damage=[20,30]", "--json", data),
        *("--plot", plot, "--record", tape, "--record-run", "died"),
    )
    assert (status, "playing 8 runs 100%" in errors) == (0, True)
    vary = VARY | {"attack.damage": [[20, 30]]}
    same = sweep(Scenario.load(file), "strolling:stroll", runs=4, vary=vary, workers=1)
    assert (json.loads(data.read_text()), out.startswith(str(same))) == (same.to_dict(), True)
    assert not lurker.debug.replay(tape).world.targets[0].alive
    with Image.open(plot) as image:
        assert (0, 0x72, 0xB2) in {colour for _, colour in image.getcolors(1 << 20)}


def test_names_stay_text_in_a_plot(tmp_path):
    found = sweep(loaded(tmp_path, 'name = "<a> & \\u0007b"' + YARD), "rush", runs=1)
    found.save_plot(tmp_path / "rates.svg")
    assert "<a> &  b" in [each.text for each in ElementTree.parse(tmp_path / "rates.svg").iter()]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["--vary", "sight.range"], "must be like sight.range=10,15,20"),
        (["--vary", "sight.rnage=1,2"], "Did you mean 'range'"),
        (["--vary", "sight.range=10,-1"], "sight.range must be"),
        (["--bot", "snek"], "Did you mean 'sneak'"),
        (["--bot", "no_such_module:bot"], "cannot be imported"),
        (["--runs", 0], "runs must be at least 1"),
        (["--plot", "rates.pdf"], ".png or .svg"),
        (["--record", "run.rec", "--record-run", 100], "0 to 99"),
        (["--scheduler", "tcp://127.0.0.1:1"], "pip install distributed"),
    ],
)
def test_bad_input_gets_one_message(file, capsys, monkeypatch, arguments, words):
    monkeypatch.setitem(sys.modules, "distributed", None)
    status, _, errors = command(capsys, "playtest", file, *arguments)
    (line,) = errors.splitlines()
    assert (status, words in line) == (1, True)


@pytest.fixture
def start(tmp_path):
    """Starts Python processes that can import the dawdler, and ends them after the test."""
    (notes := tmp_path / "notes").mkdir()
    paths = os.pathsep.join(filter(None, [str(ROOT / "tests"), os.environ.get("PYTHONPATH")]))
    env = os.environ | {"PYTHONPATH": paths, "LURKER_TEST_NOTES": str(notes)}
    with contextlib.ExitStack() as stack:

        def start(*arguments):
            process = subprocess.Popen(
                [sys.executable, *map(str, arguments)], env=env, cwd=tmp_path
            )
            stack.enter_context(process)
            stack.callback(process.kill)
            return process

        yield start


def runs_begun(folder):
    return [file.stat().st_size for file in (folder / "notes").iterdir()]


def test_the_same_command_picks_up_after_being_killed(file, tmp_path, capsys, start):
    arguments = ["playtest", file, "--bot", "scenario_files:dawdler", "--runs", 24, "--workers", 2]
    first = start("-m", "lurker", *arguments)
    wait_for(lambda: sum(runs_begun(tmp_path)) > 10 or first.poll() is not None)
    first.kill()
    assert first.wait() != 0
    status, out, errors = command(capsys, *arguments[:-1], 1)
    assert (status, "already done" in errors) == (0, True)
    whole = sweep(Scenario.load(file), "rush", runs=24, workers=1)
    assert out.splitlines()[1].split()[1:] == str(whole).splitlines()[1].split()[1:]


WORKER = """
import asyncio, os, pathlib, sys, distributed

async def work():
    options = dict(nthreads=1, host="127.0.0.1", dashboard=False, dashboard_address="127.0.0.1:0")
    async with distributed.Worker(sys.argv[1], local_directory=".", **options) as worker:
        await worker.finished()

asyncio.run(work())
"""


def test_dask_gives_the_local_numbers_though_a_worker_is_lost(file, tmp_path, capsys, start):
    distributed = pytest.importorskip("distributed")
    local = sweep(Scenario.load(file), [dawdler, "sneak"], runs=12, vary=VARY, workers=1).to_dict()
    local["results"][0]["bot"] = local["results"][1]["bot"] = "scenario_files:dawdler"
    quiet = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
    with distributed.LocalCluster(n_workers=0, host="127.0.0.1", scheduler_kwargs=quiet) as cluster:
        workers = [start("-c", WORKER, cluster.scheduler_address) for _ in range(2)]
        wait_for(lambda: len(cluster.scheduler.workers) == 2)
        lost_at = []

        def saboteur(task, done):
            if not lost_at and len(begun := runs_begun(tmp_path)) == 2 and min(begun) >= 2:
                workers[0].kill()
                lost_at.append(done)

        lurker.on_progress(saboteur)
        status, *_ = command(
            *(capsys, "playtest", file, "--bot", "scenario_files:dawdler,sneak", "--runs", 12),
            *("--vary", "sight.range=2,12", "--json", tmp_path / "dask.json"),
            *("--scheduler", cluster.scheduler_address),
        )
        assert (status, len(cluster.scheduler.workers)) == (0, 1)
        workers[1].kill()
    assert 0 < lost_at[0] < 1
    assert json.loads((tmp_path / "dask.json").read_text()) == local
