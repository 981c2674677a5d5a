"""Ctrl-C ends the program with one line, wherever it lands."""

import _thread
import signal
import sys
import threading
from collections.abc import Callable
from types import FrameType

_STATUS = 130
_AGAIN_AFTER_S = 0.01
_pressed = False


def is_interrupt(error: BaseException) -> bool:
    """Whether Ctrl-C caused this. A library that is interrupted may raise an error of its own instead."""
    return _pressed or isinstance(error, KeyboardInterrupt)


def interruptibly(program: Callable[[], int]) -> int:
    """Run the whole program, its imports too, and return its exit status."""
    # A shell has its background jobs ignore Ctrl-C.
    if signal.getsignal(signal.SIGINT) is signal.SIG_IGN:
        return program()
    try:
        try:
            sys.unraisablehook = _raise_again
            signal.signal(signal.SIGINT, _interrupt)
            return program()
        finally:
            # Only Python's own ending is left, in which an interrupt would print a traceback.
            signal.signal(signal.SIGINT, signal.SIG_DFL)
    except BaseException as error:
        if not is_interrupt(error):
            raise
        print(
            "graphkb: interrupted; what was stored is safe, and the same command continues from there", file=sys.stderr
        )
        return _STATUS


def _interrupt(number: int, frame: FrameType | None) -> None:
    global _pressed
    _pressed = True
    raise KeyboardInterrupt


def _raise_again(lost: "sys.UnraisableHookArgs") -> None:
    """Python prints and drops what a finaliser raises, so the program would go on."""
    if isinstance(lost.exc_value, KeyboardInterrupt):
        # Raised from here, it would be dropped too.
        again = threading.Timer(_AGAIN_AFTER_S, _thread.interrupt_main)
        again.daemon = True
        again.start()
    elif not _pressed:
        sys.__unraisablehook__(lost)
