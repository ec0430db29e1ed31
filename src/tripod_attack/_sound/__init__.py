"""Every sound in the game, synthesised. Nothing here needs a sound device."""
