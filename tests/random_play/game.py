"""Playing one seeded game of random calls. Any fault raises."""

import collections
import contextlib
import random
import warnings

import lurker
from random_play.calls.bodies import spawn
from random_play.calls.tactical import watch_directors
from random_play.referee import Referee
from random_play.sites import SITES
from random_play.turn import CALLS, WEIGHTS, NobodyError, Turn

_TICKS_BETWEEN_CALLS = (1, 1, 2, 5, 20)
_ROUNDS_WITH_A_TWIN = 20


class Game:
    """Rounds of a few calls and a few ticks. Now and then a loaded save plays along.

    Attributes:
        enemy_seconds: The sum over the ticks of the enemies in play.
        made: How often each call was carried out, and not refused.
        seen: How many events of each kind there were.
    """

    def __init__(self, site, seed, folder, *, enemies, size=24, save_every=60, tick_rate=None):
        self.name, self._folder, self._enemies = f"{site} {seed}", folder, enemies
        self._last_call = None
        self._save_every = save_every  # rounds
        self._chance = random.Random(self.name)
        self._site = SITES[site](self._chance, size)
        self._rate = tick_rate or self._chance.choice([30, 60, 60, 60])
        self.world = lurker.World(self._site.level, seed=seed, tick_rate=self._rate)
        self._referees = [Referee(self._site, self.world, self._rate)]
        self.enemy_seconds, self.made, self.seen = 0.0, collections.Counter(), collections.Counter()

    def play(self, seconds):
        """Play and record for so long, and then check the replay."""
        recording = self._folder / "game.rec"
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", lurker.LurkerWarning)  # of levels cut apart
            try:
                with lurker.debug.record(self.world, recording):
                    self._play_rounds(seconds)
                replay = lurker.debug.replay(recording)
                assert replay.matched, str(replay)
                assert replay.world.fingerprint() == self.world.fingerprint()
            except Exception as error:
                when = f"at {self.world.time:.3f} s, after {self._last_call}"
                error.add_note(f"In the game '{self.name}', {when}.")
                raise
        return self

    def _play_rounds(self, seconds):
        rounds, chance = 0, self._chance
        self._referees[0].note_fixtures()
        while self.world.time < seconds:
            for _ in range(self._enemies - len(self.world.enemies)):
                self._make(spawn)
            for call in chance.choices(CALLS, WEIGHTS, k=chance.randint(1, 4)):
                if call is not spawn or len(self.world.enemies) < 1.2 * self._enemies:
                    self._make(call)
            # This comes between the calls and the tick, when most is left half done.
            rounds += 1
            if rounds % self._save_every == _ROUNDS_WITH_A_TWIN:
                self._load_a_twin()
            elif rounds % self._save_every == 2 * _ROUNDS_WITH_A_TWIN:
                self._compare_with_twin()
                del self._referees[1:]
            for _ in range(chance.choice(_TICKS_BETWEEN_CALLS)):
                self._tick()

    def _make(self, call):
        seed, self._last_call = self._chance.getrandbits(32), call.__name__
        for referee in self._referees:
            with contextlib.suppress(NobodyError, lurker.BadValueError):
                call(Turn(referee.world, self._site, referee, random.Random(seed)))
                self.made[call.__name__] += 1
            referee.note_fixtures()
        self._referees[0].watch()

    def _tick(self):
        """One tick, in one frame or in two."""
        first = self._chance.choice([1.0, 1.0, 1.0, 0.25]) / self._rate
        outcomes = []
        for referee in self._referees:
            events = referee.world.step(first)
            if first < 1 / self._rate:
                assert len(referee.world.positions) == len(referee.world.enemies)
                events += referee.world.run(1 / self._rate - first)
            outcomes.append(events)
        # A flier opens a door before walkers move, so one may be in the doorway in that very tick.
        if any(isinstance(event, lurker.DoorOpened) for event in outcomes[0]):
            for referee in self._referees:
                referee.note_fixtures()
        self._referees[0].watch(outcomes[0])
        watch_directors(self._referees[0], outcomes[0])
        self.seen.update(type(event).__name__ for event in outcomes[0])
        for twin in self._referees[1:]:
            assert (twin.world.positions == self.world.positions).all(), "a loaded game differs"
            assert [*map(type, outcomes[1])] == [*map(type, outcomes[0])], "its events differ"
        self.enemy_seconds += len(self.world.enemies) / self._rate

    def _load_a_twin(self):
        file, other = self._folder / "game.sav", self._folder / "background.sav"
        self.world.save_in_background(other)
        self.world.save(file)
        assert other.read_bytes() == file.read_bytes(), "a save in the background differs"
        twin = lurker.World.load(file)
        self._referees.append(self._referees[0].copy_for(twin))
        self._compare_with_twin()

    def _compare_with_twin(self):
        fingerprints = {referee.world.fingerprint() for referee in self._referees}
        assert len(fingerprints) == 1, "a loaded game has another fingerprint"
