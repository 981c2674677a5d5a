"""The `graphkb` program."""

import gc
import sys

from graphkb.cli.interrupts import interruptibly


def _command_line() -> int:
    from graphkb.cli.main import main

    return main()


def run() -> None:
    """Run the command line, and exit with its status."""
    # Python's default looks for cycles after every 700 new objects. Imports and batches of rows make millions.
    gc.set_threshold(200_000)
    status = interruptibly(_command_line)
    # The process is about to end, so one more search for cycles would gain nothing.
    gc.freeze()
    sys.exit(status)


if __name__ == "__main__":
    run()
