"""Flight and swimming: a sparse volume of free space, paths through it, and bodies that fly."""
