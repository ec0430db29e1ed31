"""Projectiles in flight."""
