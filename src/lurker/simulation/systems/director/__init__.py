"""The director: when enemies come, and when the player may rest."""
