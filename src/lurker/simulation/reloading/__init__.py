"""Hot reload: edited profiles and brains take effect in a running world."""
