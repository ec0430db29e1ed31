"""Players made of code. They have the player's controls and nothing more."""

from tripod_attack._bots.careful import CarefulBot
from tripod_attack._bots.errands import Bot
from tripod_attack._options import BotName

BOTS: dict[BotName, type[Bot]] = {"careful": CarefulBot, "reckless": Bot}

__all__ = ["BOTS", "Bot"]
