"""The training set: labelled posts that `train` adds to those that a topic set is fitted to."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import polars as pl

from graphkb.core.errors import GraphkbError
from graphkb.core.paths import replacing
from graphkb.core.progress import Reporter, counted
from graphkb.core.reading import reading
from graphkb.core.topic_sets import TopicSet
from graphkb.core.types import StrPath
from graphkb.store.files import TRAINING_SET
from graphkb.store.home import Home
from graphkb.store.items import item_texts
from graphkb.store.marks import RIGHT, by_post, consensus, judgements, marks_on
from graphkb.store.post_tables import with_posts
from graphkb.store.samples import held_out
from graphkb.store.store import Store
from graphkb.store.training_set import read_training_set, training_set_file
from graphkb.text.clean import for_embedding
from graphkb_loaders.base import Options
from graphkb_loaders.posts.table import read_texts

_TRIMMED = pl.col("text").str.strip_chars()


def texts_in(path: StrPath, columns: Mapping[str, str] | None, reporter: Reporter, whole: bool = False) -> pl.DataFrame:
    """Read a table of texts, with the columns of `read_texts`. If it must be `whole`, a bad row is an error."""
    with reading(path) as source:
        rows, skipped = read_texts(source, Options(columns=columns or {}))
    if skipped and whole:
        raise GraphkbError(f"{path}:{skipped[0][0]}: {skipped[0][1]}")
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
    labels = meant_labels(rows, topic_set, path, exclusive=False)
    if blank:
        reporter.note(
            f"{path}: read {counted(blank, 'blank label')} as no topic. Leave out rows that nobody has judged."
        )
    return rows.with_columns(labels=labels)


def meant_labels(rows: pl.DataFrame, topic_set: TopicSet, path: StrPath, exclusive: bool) -> pl.Series:
    """Return each row's `labels` as topics. If they are `exclusive`, those that cannot all hold are refused."""
    meant: dict[tuple[str, ...], list[str]] = {}
    for line, labels in rows.select("line", "labels").iter_rows():
        if (given := tuple(labels)) not in meant:
            try:
                topics = topic_set.meant(given) if exclusive else filter(None, map(topic_set.spelled, given))
                meant[given] = list(dict.fromkeys(topics))
            except GraphkbError as error:
                raise GraphkbError(f"{path}:{line}: {error}") from error
    return pl.Series([meant[tuple(labels)] for labels in rows["labels"].to_list()], dtype=pl.List(pl.String))


def add_examples(store: Store, rows: pl.DataFrame | None, topic_set: TopicSet, reset: bool) -> None:
    """Store labelled rows, and the marked posts as they are now."""
    home, users = store.home, store.users()
    file, parts = training_set_file(home, topic_set), []
    posts = with_posts(store, by_post(consensus(judgements(marks_on(home, users, topic_set), topic_set))))
    marked = posts.select("user", "text", "judged", "by_model", labels=RIGHT, marked=True, author="user")
    if rows is None and marked.is_empty() and not file.exists():
        raise GraphkbError("give a file of labelled posts, or first mark some posts in `explore`")
    if not reset:
        parts.append(read_training_set(home, topic_set))
    if rows is not None:
        parts.append(rows.select("user", "text", "labels", "judged"))
    given = pl.concat([marked.clear(), *parts], how="diagonal_relaxed").filter(pl.col("marked").is_null())
    # Of rows with one text the last holds. What a mark overrules is kept, and holds again once the mark is undone.
    given = given.unique("text", keep="last", maintain_order=True)
    stored = pl.concat([marked.filter("by_model"), given, marked.remove("by_model")], how="diagonal")
    checked = list(map(for_embedding, held_out(store, topic_set.name)))
    stored = stored.with_columns(held_out=pl.Series(map(for_embedding, stored["text"]), dtype=pl.String).is_in(checked))
    if unused := stored.filter("held_out")["text"].n_unique():
        store.reporter.note(f"Not learned from: {counted(unused, 'post')} in a check sample.")
    if stored.is_empty():
        file.unlink(missing_ok=True)
    else:
        _write(home.new_file(TRAINING_SET, file.name), _with_authors(store, stored, users))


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
    pairs += [
        (user, text) for user in store.home.with_folder(users) for text in item_texts(store, user) if text in among
    ]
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
