"""What is sent to a worker, and what the worker does with it."""

from __future__ import annotations

import functools
import hashlib
import pickle
import warnings
import zlib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from lurker._errors import LurkerError, LurkerWarning
from lurker.levels._level import Level
from lurker.playtest._bots import Bot, found
from lurker.playtest._code import Brains, brains_digest, code_digest
from lurker.playtest._playing import play
from lurker.playtest._run import Run
from lurker.playtest._scenario import Scenario, scenario_from, setup_of
from lurker.playtest._setup import Setup


@dataclass(frozen=True)
class Job:
    """One scenario and one bot, ready to be played on any seeds.

    The level and the rest travel as bytes, so that a worker can tell that it has them already and
    bakes only once. They only ever come from the sweep's own process. The bot and the brains are
    left for the executor to send, since Dask can send functions that ``pickle`` cannot.
    """

    key: str
    lurker: str
    level: bytes
    setup: bytes
    brains: Brains
    bot: Bot
    seconds: float

    def __call__(self, seeds: tuple[int, ...]) -> list[Run]:
        if self.lurker != lurker_digest():
            raise LurkerError(
                "A worker has another version of Lurker, and would give other numbers. "
                "Install the same one on every machine."
            )
        scenario = _scenario(self.key, self.level, self.setup)
        if isinstance(table := setup_of(scenario).brains, dict) and isinstance(
            self.brains, Mapping
        ):
            table.update(self.brains)
        # The sweep's own process has given each warning once already.
        warnings.filterwarnings("ignore", category=LurkerWarning, module=_WORKER_MODULES)
        return [play(scenario, self.bot, seed=seed, seconds=self.seconds) for seed in seeds]


_WORKER_MODULES = r"concurrent\.futures|distributed"


def job_for(scenario: Scenario, bot: Bot, seconds: float, level: bytes) -> Job:
    """A scenario and a bot as a job. ``level`` is from `packed`, and all of a sweep's share it."""
    setup = setup_of(scenario)._replace(start=scenario.start, goal=scenario.goal, seconds=seconds)
    parts = setup.digest(), brains_digest(setup.brains), code_digest(found(bot))
    key = hashlib.sha256(repr((parts, lurker_digest())).encode()).hexdigest()[:24]
    # A table of brains goes empty, and the worker fills it from the job's own.
    brains: Brains = {} if isinstance(setup.brains, Mapping) else setup.brains
    rest = pickle.dumps(setup._asdict() | {"level": None, "brains": brains})
    return Job(key, lurker_digest(), level, rest, setup.brains, bot, seconds)


def packed(level: Level) -> bytes:
    """A level, small enough to go with every task."""
    return zlib.compress(pickle.dumps(level), 1)


@functools.cache
def lurker_digest() -> str:
    """A hash of Lurker's own source, since a checkout changes without changing its version."""
    package, digest = Path(__file__).parents[1], hashlib.sha256()
    files = [*package.rglob("*.py"), *package.rglob("*.toml")]
    for file in sorted(files, key=Path.as_posix):
        digest.update(file.read_bytes().replace(b"\r\n", b"\n"))
    return digest.hexdigest()


@functools.lru_cache(2)
def _level(data: bytes) -> Level:
    level: Level = pickle.loads(zlib.decompress(data))
    return level


@functools.lru_cache(8)
def _scenario(key: str, level: bytes, setup: bytes) -> Scenario:
    return scenario_from(Setup(**pickle.loads(setup) | {"level": _level(level)}))
