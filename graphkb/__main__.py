"""The `graphkb` program."""

import gc
import sys


def run() -> None:
    """Run the command line, and exit with its status."""
    # Python's default looks for cycles after every 700 new objects. Imports and batches of rows make millions.
    gc.set_threshold(200_000)
    from graphkb.cli.main import main

    status = main()
    # The process is about to end, so one more search for cycles would gain nothing.
    gc.freeze()
    sys.exit(status)


if __name__ == "__main__":
    run()
