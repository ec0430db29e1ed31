"""3D levels from mesh files and height map images."""
