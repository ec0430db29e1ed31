"""The demo, the viewer and the command line. Private."""
