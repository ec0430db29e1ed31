"""The fighting bot. It uses only what `Player` offers to any bot."""

from __future__ import annotations

from lurker.playtest._player import Player, Sighting

_FLEES_BELOW = 0.25  # of the health that it came in with
_PATIENCE = 15.0  # seconds spent on one enemy, after which it is taken to be beyond killing
_ALARMED = ("chase", "attack")


class Fight:
    """Walks to the goal, and stops to attack every enemy that comes within reach.

    It charges those that hunt it from farther off. Once badly hurt it runs for the goal, and
    attacks as it goes.
    """

    def __init__(self) -> None:
        self._full_health = self._last_call = 0.0
        self._foe: int | None = None
        self._seconds_on: dict[int, float] = {}

    def __call__(self, player: Player) -> None:
        self._full_health = max(self._full_health, player.health)
        if self._foe is not None:
            spent = self._seconds_on.get(self._foe, 0.0) + player.time - self._last_call
            self._seconds_on[self._foe] = spent
        self._last_call = player.time

        foe = self._chosen(player)
        self._foe = foe.id if foe else None
        player.attack(foe)
        if player.health < _FLEES_BELOW * self._full_health:
            player.go_to(player.goal, gait="run")
        elif foe is None:
            player.go_to(player.goal, gait="run" if any(map(_hunts, player.enemies)) else "walk")
        elif player.in_reach(foe):
            player.stop()
        else:
            player.go_to(foe.position, gait="run")

    def _chosen(self, player: Player) -> Sighting | None:
        """It finishes one enemy before it starts on the next, and takes its hunters first."""
        foes = [
            each
            for each in player.enemies
            if (player.in_reach(each) or each.sees_player)
            and self._seconds_on.get(each.id, 0.0) < _PATIENCE
        ]
        return min(
            foes,
            key=lambda each: (not player.in_reach(each), not _hunts(each), each.id != self._foe),
            default=None,
        )


def _hunts(enemy: Sighting) -> bool:
    return enemy.sees_player or enemy.state in _ALARMED
