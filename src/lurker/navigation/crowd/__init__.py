"""Bodies that walk: orders, routes, avoidance and contact. Private."""

from lurker.navigation.crowd._agent import Agent, Gait, Signal, Status

__all__ = ["Agent", "Gait", "Signal", "Status"]
