"""What every system shares: the clock, chance, slots, events, the schedule and `System`."""
