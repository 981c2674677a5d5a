from functools import partial

import pytest

from graphkb import GraphkbError
from graphkb.core.background import write_in_background


@pytest.mark.parametrize("failing", ["write", "work"])
def test_background_writes_keep_their_order_and_none_follows_a_failure(failing):
    written = []

    def write(number):
        if (failing, number) == ("write", 7):
            raise GraphkbError("failed")
        written.append(number)

    def writes():
        yield from (partial(write, number) for number in range(7 if failing == "work" else 30))
        raise GraphkbError("failed")

    with pytest.raises(GraphkbError, match="failed"):
        write_in_background(writes())
    assert written == list(range(7 if failing == "write" else len(written)))
    assert len(written) >= 3
