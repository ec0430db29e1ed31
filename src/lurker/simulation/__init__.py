"""The world and what lives in it. Private."""
