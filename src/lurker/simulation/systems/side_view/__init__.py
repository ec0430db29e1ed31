"""Side views: bodies that run and jump, those that fly, and moving platforms."""
