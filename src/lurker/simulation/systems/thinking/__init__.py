"""The brain scheduler."""
