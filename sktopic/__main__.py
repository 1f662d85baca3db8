"""``python -m sktopic``: the command, or without arguments a demonstration."""

import sys

from sktopic._cli.main import main

if __name__ == "__main__":
    if sys.argv[1:]:
        sys.exit(main())
    from sktopic._cli.demo import demo

    demo()
