"""The training set: labelled posts that `train` adds to those that a topic set is fitted to."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

import polars as pl

from graphkb.core.errors import GraphkbError, unknown
from graphkb.core.paths import replacing
from graphkb.core.progress import Reporter, counted
from graphkb.core.reading import reading
from graphkb.core.topic_sets import TopicSet
from graphkb.core.types import StrPath
from graphkb.store.files import TRAINING_SET
from graphkb.store.home import Home
from graphkb.store.marks import RIGHT, by_post, marked_posts
from graphkb.store.store import Store
from graphkb.store.training_set import training_set_file
from graphkb_loaders.base import Options
from graphkb_loaders.posts.table import read_texts

NO_TOPIC = ("none", "(none)")
_TRIMMED = pl.col("text").str.strip_chars()


def texts_in(path: StrPath, columns: Mapping[str, str] | None, reporter: Reporter) -> pl.DataFrame:
    """Read a table of texts, with the columns of `graphkb_loaders.posts.table.read_texts`."""
    with reading(path) as source:
        rows, skipped = read_texts(source, Options(columns=columns or {}))
    if skipped:
        reporter.note(f"{path}: skipped {counted(len(skipped), 'record')}; line {skipped[0][0]}: {skipped[0][1]}")
    return rows


def given_texts(
    texts: Sequence[str], file: StrPath | None, columns: Mapping[str, str] | None, reporter: Reporter
) -> pl.DataFrame:
    """Return typed texts, numbered from 1, or else the rows of a table. Both have the columns `id` and `text`."""
    if bool(texts) == (file is not None):
        raise GraphkbError("give either texts or a file")
    if file is not None:
        return texts_in(file, columns, reporter)
    cleaned = [text.encode(errors="replace").decode() for text in texts]
    return pl.DataFrame({"id": [str(number + 1) for number in range(len(texts))], "text": cleaned})


def labelled_rows(rows: pl.DataFrame, topic_set: TopicSet, path: StrPath, reporter: Reporter) -> pl.DataFrame:
    """Spell each row's labels as the topic set does. A blank label and the word `none` both give an empty list."""
    blank = int((rows["labels"].list.len() == 0).sum())
    if blank == len(rows):
        raise GraphkbError(f"{path}: no row has a label; head that column `label` or `labels`")
    given = rows["labels"].explode().drop_nulls().unique(maintain_order=True).to_list()
    spellings = topic_spellings(given, topic_set.names)
    if strange := [label for label in given if label not in spellings]:
        raise GraphkbError(f"{path}: {unknown(f'topic of {topic_set.name}:', strange[0], topic_set.names)}")
    if blank:
        reporter.note(
            f"{path}: read {counted(blank, 'blank label')} as no topic. Leave out rows that nobody has judged."
        )
    proper = pl.element().replace_strict(spellings, return_dtype=pl.String)
    return rows.with_columns(pl.col("labels").list.eval(proper.drop_nulls().unique(maintain_order=True)))


def topic_spellings(labels: Iterable[str], names: Sequence[str]) -> dict[str, str | None]:
    """Return the topic that each label means, in any letter case, or None for `none`. Unknown labels are left out."""
    known: dict[str, str | None] = dict.fromkeys(NO_TOPIC) | {_plain(name): name for name in names}
    return {label: known[_plain(label)] for label in labels if _plain(label) in known}


def _plain(label: str) -> str:
    return "_".join(label.casefold().split())


def add_examples(store: Store, rows: pl.DataFrame | None, topic_set: TopicSet, reset: bool) -> pl.DataFrame:
    """Store labelled rows and the marked posts as they are now, and return how many examples each topic then has."""
    file, parts = training_set_file(store.home, topic_set), []
    # A topic that nobody has objected to stands.
    marked = by_post(marked_posts(store, topic_set, store.users()))
    marked = marked.select("user", "text", labels=pl.concat_list(RIGHT, "unjudged"), marked=True, author="user")
    if rows is None and marked.is_empty() and not file.exists():
        raise GraphkbError("give a file of labelled posts, or first mark some posts in `explore`")
    if file.exists() and not reset:
        parts.append(pl.read_parquet(file, glob=False))
    if rows is not None:
        parts.append(rows.select("user", "text", "labels"))
    given = pl.concat([marked.clear(), *parts], how="diagonal_relaxed").filter(pl.col("marked").is_null())
    # What a mark overrules is kept, and holds again once the mark is undone.
    stored = pl.concat([given.unique("text", keep="last", maintain_order=True), marked])
    if stored.is_empty():
        file.unlink(missing_ok=True)
    else:
        _write(store.home.new_file(TRAINING_SET, file.name), _with_authors(store, stored, store.users()))
    rows = stored.unique("text", keep="last")
    counts = dict(rows["labels"].explode().value_counts().iter_rows())
    return pl.DataFrame({"topic": topic_set.names, "examples": [counts.get(name, 0) for name in topic_set.names]})


def remove_people(store: Store, users: Sequence[str]) -> None:
    """Take out of every training set the rows that name these users, or that have the text of one of their posts."""
    for file in store.home.files(TRAINING_SET):
        rows = pl.read_parquet(file, glob=False)
        (found,) = store.graph.read("ingest/forget/their_texts", users=list(users))
        texts = pl.Series(found["texts"], dtype=pl.String).str.strip_chars().implode()
        named = pl.any_horizontal(pl.col("user", "author").is_in([*users, *found["names"]]).fill_null(False))
        _write(file, rows.remove(named | _TRIMMED.is_in(texts)))


def note_copies(store: Store, users: Sequence[str]) -> None:
    """Record, as their `author`, which rows of the training sets are copies of these users' posts."""
    for file in store.home.files(TRAINING_SET) if users else ():
        rows = pl.read_parquet(file, glob=False)
        if not (noted := _with_authors(store, rows, users)).equals(rows):
            _write(file, noted)


def confine(store: Store, users: Sequence[str]) -> None:
    """Take out of every training set the copies of posts that these users no longer have."""
    for file in store.home.files(TRAINING_SET):
        rows = pl.read_parquet(file, glob=False)
        held = set(_posted(store, rows, users).rows())
        copies = rows.select("author", _TRIMMED).rows()
        stays = pl.Series([copy[0] not in users or copy in held for copy in copies], dtype=pl.Boolean)
        if len(kept := rows.filter(stays)) < len(rows):
            _write(file, kept)
            lost = counted(len(rows) - len(kept), "labelled post")
            store.reporter.note(f"Took {lost} out of what `train` learns from, with the posts themselves.")


def _with_authors(store: Store, rows: pl.DataFrame, users: Sequence[str]) -> pl.DataFrame:
    posted = _posted(store, rows, users).unique("text", keep="first")
    found = _TRIMMED.replace_strict(posted["text"], posted["author"], default=None, return_dtype=pl.String)
    return rows.with_columns(author=pl.coalesce("author", found))


def _posted(store: Store, rows: pl.DataFrame, users: Sequence[str]) -> pl.DataFrame:
    """Those of the rows' texts that these users have posted, each with its `author`."""
    among = dict.fromkeys([*rows["text"], *rows["text"].str.strip_chars()], True)
    found = store.graph.read("store/texts", users=list(users), among=among)
    pairs = [(row["user"], text) for row in found for text in row["texts"]]
    return pl.DataFrame(pairs, {"author": pl.String, "text": pl.String}, orient="row").with_columns(_TRIMMED)


def rename_author(home: Home, old: str, new: str) -> None:
    """Change a user's name in every training set."""
    for file in home.files(TRAINING_SET):
        rows = pl.read_parquet(file, glob=False)
        if not (renamed := rows.with_columns(pl.col("user", "author").replace(old, new))).equals(rows):
            _write(file, renamed)


def _write(file: Path, rows: pl.DataFrame) -> None:
    with replacing(file) as partial:
        rows.write_parquet(partial)
