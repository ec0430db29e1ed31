"""The window: everything that needs Panda3D. It shows a game and never decides anything."""
