"""Side views: a graph of surfaces for each body, and the bodies that run and jump on it."""
