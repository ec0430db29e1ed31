"""One folder for each feature. `registry` lists them in the order in which they run."""
