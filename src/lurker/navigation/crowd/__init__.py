"""Bodies that walk: orders, routes, avoidance and contact. Private."""

from lurker.navigation.crowd._agent import Agent, Gait, Signal, Status
from lurker.navigation.crowd._crowd import Crowd

__all__ = ["Agent", "Crowd", "Gait", "Signal", "Status"]
