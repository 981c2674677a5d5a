"""One spelling for the name of a wiki, and for each of its titles."""

import re
from urllib.parse import quote

import polars as pl

from graphkb_loaders.batches import Wiki


def title(column: pl.Expr) -> pl.Expr:
    """Spaces for underscores, and null for an empty title."""
    return column.str.replace_all(r"[_\s]+", " ").str.strip_chars().replace("", None)


def category_title(column: pl.Expr) -> pl.Expr:
    """Normalise a column of titles, and drop a leading `Category:`."""
    return title(column.str.replace(r"^\s*(?i:category):", ""))


def wikidata_id(column: pl.Expr) -> pl.Expr:
    """Return ids such as `Q5296`, also from their addresses, and null for anything else."""
    return column.str.to_uppercase().str.extract(r"(?:^|/)(Q\d+)$")


def page_iri(title: str, base: str = "http://dbpedia.org/resource/") -> str:
    """Return a page's IRI. As in DBpedia, only what an IRI cannot hold is escaped."""
    return base + re.sub(r'["#%<>?\[\\\]^`{|}\x00-\x1f]', lambda match: quote(match[0]), title.replace(" ", "_"))


def category_iri(title: str) -> str:
    """Return a category's IRI in DBpedia."""
    return page_iri(f"Category:{title}")


def wiki_named(name: str, date: str | None = None) -> Wiki:
    """A wiki by its database name, such as `itwiki`, which tells its language."""
    code = name.removesuffix("wiki").replace("_", "-") if name.endswith("wiki") else ""
    language = "en" if code == "simple" else code if re.fullmatch(r"[a-z]{2,3}(-[a-z-]+)?", code) else None
    return Wiki(name, date, language)


def dump_date(file_name: str) -> str | None:
    """Return the ISO date in a dump's name, if it has one."""
    found = re.search(r"-(20\d\d)-?([01]\d)-?([0-3]\d)-", file_name)
    return "-".join(found.groups()) if found else None
