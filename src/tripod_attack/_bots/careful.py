from tripod_attack._bots.errands import Bot


class CarefulBot(Bot):
    pass
