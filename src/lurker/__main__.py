"""``python -m lurker`` is the ``lurker`` command."""

from lurker.apps._cli import main

if __name__ == "__main__":
    main()
