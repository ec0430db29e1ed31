"""`Profile`, assembled from the systems' sections, and its files."""
