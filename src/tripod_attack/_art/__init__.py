"""Every model and picture in the game, made by code, as arrays that belong to no engine."""
