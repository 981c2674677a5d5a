from helpers import GOAL, HOSTILE, ITALIAN, JAZZ
from hypothesis import given
from hypothesis import strategies as st

from graphkb.text.embedding import load_embedder
from graphkb.text.language import detect_languages
from graphkb.text.words import content_words, spelled_words


@given(st.text(), st.sampled_from(["en", "ja"]))
def test_a_words_spelling_is_always_in_the_text(text, language):
    assert all(word and spelling in text for word, spelling in spelled_words(text, language))


def test_an_embedding_does_not_depend_on_its_neighbours_in_a_batch():
    embedder = load_embedder("Xenova/all-MiniLM-L6-v2")
    assert (embedder.embed([JAZZ])[0] == embedder.embed([GOAL, JAZZ, HOSTILE])[1]).all()


def test_languages_and_their_stop_words():
    english = ["Pasta carbonara recipe", "Bayern Munich vs Real Madrid", "𝗕𝗮𝗰𝗸 𝘁𝗼 𝗶𝘁 👊", "quantum physics"]
    assert detect_languages(english) == ["en"] * 4
    assert detect_languages([JAZZ, GOAL, ITALIAN, "今日はサッカーを見た"]) == ["en", "en", "it", "ja"]
    assert detect_languages([ITALIAN, "Buongiorno a tutti", "pizza"]) == ["it"] * 3
    assert content_words("Per il rigore dell'attaccante @ada https://a.it #Calcio 2024", "it") == [
        "rigore",
        "attaccante",
        "calcio",
    ]
    assert content_words("The computer's research isn't 42", "en") == ["computer", "research"]
