"""What is not a person's own words is blanked out, and the rest keeps its place."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from graphkb.text.clean import for_embedding, own_words
from graphkb.text.phrases import words_of
from graphkb.text.words import content_words


@pytest.mark.parametrize(
    ("text", "left"),
    [
        ("&gt; Their words\n\nMy kiln needs > 900 degrees", "My kiln needs > 900 degrees"),
        (">!a spoiler!< and\n>.< a face", ">!a spoiler!< and >.< a face"),
        ("Nice ![gif](giphy|abc|small) quilt, see [the guide](/r/quilts/wiki)", "Nice quilt, see [the guide]"),
        ("Up at 10:30:15 :blob_tea::blob2: ratio 3:2:1", "Up at 10:30:15 ratio 3:2:1"),
        ("Ask u/fern_pot or @wren@birds.example", "Ask or wren"),
    ],
)
def test_quotes_markup_emoji_and_servers_are_no_words(text, left):
    assert for_embedding(own_words(text)) == left


def test_a_name_keeps_its_signs():
    text = "C++, C# and F#. Not a+b, C or #tag"
    assert {"c++", "c#", "f#"} <= set(content_words(text))
    assert words_of([text])["word"].to_list() == ["c++", "c#", "and", "f#", "not", "a", "b", "c", "or", "tag"]


@settings(derandomize=True, deadline=None)
@given(st.text(alphabet="ab1 \n>:!()[]/u_#é"))
def test_every_character_stays_or_becomes_a_blank(text):
    assert all(new in (old, " ") for old, new in zip(text, own_words(text), strict=True))
