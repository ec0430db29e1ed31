"""``lurker view``: a window on a recording, and pictures of one."""
