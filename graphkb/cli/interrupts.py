"""Ctrl-C ends the program with one line, wherever it lands."""

import _thread
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import FrameType

_STATUS = 130
_AGAIN_AFTER_S = 0.01
_pressed = False


def is_interrupt(error: BaseException) -> bool:
    """Whether an interrupt caused this. A library that is interrupted may raise an error of its own instead."""
    if _pressed or isinstance(error, KeyboardInterrupt):
        return True
    return error.__context__ is not None and is_interrupt(error.__context__)


def interruptibly(program: Callable[[], int]) -> int:
    """Run the whole program, its imports too, and return its exit status."""
    try:
        with _watching():
            return program()
    except BaseException as error:
        if not is_interrupt(error):
            raise
        print(
            "graphkb: interrupted; what was stored is safe, and the same command continues from there", file=sys.stderr
        )
        return _STATUS


@contextmanager
def _watching() -> Iterator[None]:
    # A shell has its background jobs ignore Ctrl-C.
    if signal.getsignal(signal.SIGINT) is signal.SIG_IGN:
        yield
        return
    try:
        sys.unraisablehook = _raise_again
        signal.signal(signal.SIGINT, _interrupt)
        yield
    finally:
        # Only Python's own ending is left, in which an interrupt would print a traceback.
        signal.signal(signal.SIGINT, signal.SIG_DFL)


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
