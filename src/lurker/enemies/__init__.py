"""Ready-made leaves, and the presets' brains."""
