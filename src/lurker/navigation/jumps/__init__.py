"""Jumps and drops: finding them for a body, sweeping their arcs, and falling. Private."""
