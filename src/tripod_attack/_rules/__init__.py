"""The game itself, with no window, no sound and no clock. Every enemy runs on Lurker."""
