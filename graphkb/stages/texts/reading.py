"""From a text to its cleaned form, its language and its words."""

from collections.abc import Iterable, Sequence

from graphkb.stages.post import Post
from graphkb.text.clean import for_embedding, own_words
from graphkb.text.language import language_of, signs_of_language, usual_language
from graphkb.text.words import content_words


def look_at(post: Post, stock: Iterable[str] = ()) -> None:
    """Fill in what a text shows by itself, without these `stock` sentences."""
    post.said = own_words(post.text, stock)
    post.cleaned = for_embedding(post.said)
    post.shows, post.may_be = signs_of_language(post.said)


def settle_language(post: Post, usual: str | None) -> None:
    """Fill in a post's language, given its author's `usual` one."""
    post.language = language_of(post.shows, post.may_be, post.stated, usual)


def find_words(post: Post) -> None:
    """Fill in a post's own words, and take away any that enrichment gave it."""
    post.words, post.terms, post.news = tuple(dict.fromkeys(content_words(post.said, post.language))), (), ()


def prepared(posts: Iterable[Post]) -> Sequence[Post]:
    """Do all of that for texts that are not stored, as if they were one author's."""
    posts = list(posts)
    for post in posts:
        look_at(post)
    usual = usual_language(post.shows for post in posts)
    for post in posts:
        settle_language(post, usual)
        find_words(post)
    return posts
