"""The random calls. Each gets a ``Turn``, and must decide only by that and by its world.

``@call(weight)`` adds one. It may be refused with a ``BadValueError``. A call that teleports a
body says so to ``turn.referee``.
"""

from random_play.calls import airborne, bodies, fighting, level, orders, questions, tactical

__all__ = ["airborne", "bodies", "fighting", "level", "orders", "questions", "tactical"]
