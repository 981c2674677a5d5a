"""Generated wikis of real size: how long until they are ready to label and link with?"""

import bz2
import gzip
import json

import numpy as np
import polars as pl
import wordfreq
from common import arguments, command, fresh_home, show, size_gb

from graphkb.core.topic_sets import load_topic_set

ANCHORS = sorted({title for topic in load_topic_set("thesis20").topics for title in topic.categories})


def category_graph(categories, links, random):
    """Titles, and each link's child and parent. Parents come earlier and are often hubs; 1 link in 200 may cycle."""
    words = np.array(wordfreq.top_n_list("en", 20_000)[1000:])
    picks = words[random.integers(len(words), size=(categories, 2))].tolist()
    titles = [*ANCHORS, *(f"{one.capitalize()} {other} {number}" for number, (one, other) in enumerate(picks))][
        :categories
    ]
    children = np.concatenate(
        [np.arange(len(ANCHORS), categories), random.integers(len(ANCHORS), categories, links - categories)]
    )
    parents = (children * random.random(len(children)) ** 1.5).astype(int)
    cycles = random.random(len(children)) < 0.005
    parents[cycles] = random.integers(categories, size=cycles.sum())
    return pl.Series(titles), children, parents


def write_links(folder, titles, children, parents):
    folder.mkdir()
    links = pl.DataFrame({"child": titles.gather(children), "parent": titles.gather(parents)})
    links.write_csv(folder / "categories.tsv", separator="\t", include_header=False, quote_style="never")


def articles(count, titles, words_each, categories_each, random):
    words = np.array(wordfreq.top_n_list("en", 30_000), object)
    names = np.array(titles.to_list(), object)
    for start in range(0, count, 10_000):
        size = min(10_000, count - start)
        texts = words[(len(words) ** random.random((size, words_each))).astype(int) - 1]
        homes = names[(len(names) * random.random((size, categories_each)) ** 1.5).astype(int)]
        for number, (text, categories) in enumerate(zip(texts, homes, strict=True), start):
            yield f"Article {text[-1]} {number}", text, categories


def ready(kb, path):
    loaded = command(kb.home, "load", path)
    fitted = command(kb.home, "classify", "a late goal")
    show("load, with the server's first start", loaded)
    show("nearest topics, and fitting", fitted)
    show("together", f"{loaded.seconds + fitted.seconds:.0f} s")
    counts = (
        "RETURN COUNT { (:Article) } AS articles, COUNT { (:Category) } AS categories, COUNT "
        "{ ()-[:SUBCATEGORY_OF]->() } AS links, COUNT { ()-[:NEAREST_TOPIC]->() } AS nearest"
    )
    show("stored", kb.query(counts).rows[0])
    show("on disk", f"{size_gb(kb.home)} GB")


def simple_english(args):
    """As an XML dump, with templates, links and references in the text."""
    random = np.random.default_rng(0)
    titles, children, parents = category_graph(int(92_000 * args.scale), int(297_000 * args.scale), random)
    above = pl.DataFrame({"child": titles.gather(children), "parent": titles.gather(parents)}).group_by("child").all()
    page = "<page><title>{}</title><ns>{}</ns><revision><text>{}\n{}</text></revision></page>\n"
    with fresh_home() as kb:
        path = kb.home.with_name("genwiki-latest-pages-articles.xml.bz2")
        with bz2.open(path, "wt", 1, encoding="utf-8") as dump:
            dump.write("<mediawiki><siteinfo><dbname>simplewiki</dbname></siteinfo>\n")
            for title, categories in above.iter_rows():
                dump.write(
                    page.format(f"Category:{title}", 14, "", "".join(f"[[Category:{each}]]" for each in categories))
                )
            for title, text, categories in articles(int(283_000 * args.scale), titles, 300, 5, random):
                text[5::15] = "[[" + text[5::15] + "]]"
                text[50::100] += "&lt;ref&gt;{{cite web|title=A source}}&lt;/ref&gt;"
                body = "{{Infobox|name=x|born={{date|1}}}}\n" + " ".join(text)
                dump.write(page.format(title, 0, body, "".join(f"[[Category:{each}]]" for each in categories)))
            dump.write("</mediawiki>")
        ready(kb, path)


def english_categories(args):
    random = np.random.default_rng(0)
    with fresh_home() as kb:
        folder = kb.home.with_name("generated")
        write_links(folder, *category_graph(int(2_500_000 * args.scale), int(8_000_000 * args.scale), random))
        ready(kb, folder)


def english_articles(args):
    """A tenth of English Wikipedia's categories, with a tenth of its articles."""
    random = np.random.default_rng(0)
    titles, children, parents = category_graph(int(250_000 * args.scale), int(800_000 * args.scale), random)
    with fresh_home() as kb:
        folder = kb.home.with_name("generated")
        write_links(folder, titles, children, parents)
        with gzip.open(folder / "articles.jsonl.gz", "wt", 1, encoding="utf-8") as file:
            for title, text, categories in articles(int(700_000 * args.scale), titles, 300, 6, random):
                file.write(json.dumps({"title": title, "text": " ".join(text), "categories": list(categories)}) + "\n")
        ready(kb, folder)


def ten_times_core(args):
    """Ten times the articles, aliases and categories of the `core` wiki, and 20,000 posts that each name an article."""
    random, count = np.random.default_rng(0), int(1_960_000 * args.scale)
    categories, children, parents = category_graph(int(339_000 * args.scale), int(764_000 * args.scale), random)
    words = pl.Series(wordfreq.top_n_list("en", 100_000)[2000:]).str.to_titlecase()

    def names(size):
        return (
            words.gather(random.integers(len(words), size=size)) + " " + words.gather(random.integers(9000, size=size))
        )

    titles = names(count)
    with fresh_home() as kb:
        folder = kb.home.with_name("generated")
        write_links(folder, categories, children, parents)
        with gzip.open(folder / "articles.jsonl.gz", "wt", 1, encoding="utf-8") as file:
            generated = zip(titles, articles(count, categories, 40, 2, random), random.zipf(1.8, count), strict=True)
            for title, (_, text, homes), links in generated:
                article = {"title": title, "text": " ".join(text), "categories": list(homes), "popularity": int(links)}
                file.write(json.dumps(article) + "\n")
        size = int(6_750_000 * args.scale)
        aliases = [names(size), titles.gather(random.integers(count, size=size)), pl.Series(random.zipf(2, size))]
        pl.DataFrame(dict(zip("abc", aliases, strict=True))).write_csv(
            folder / "aliases.tsv", separator="\t", include_header=False, quote_style="never"
        )
        show("load, with the server's first start", command(kb.home, "load", folder))
        show("the first link, which reads the wiki's names", command(kb.home, "link", titles[0]))
        show("a later link", command(kb.home, "link", titles[1]))
        posts = kb.home.with_name("posts.csv")
        named = titles.gather(random.integers(2000, size=20_000))
        texts = [
            f"{' '.join(text)} {name}"
            for (_, text, _), name in zip(articles(20_000, named, 15, 1, random), named, strict=True)
        ]
        pl.DataFrame({"text": texts}).with_columns(time=pl.lit("2024-01-01")).write_csv(posts)
        kb.load(posts)
        for what in ("20,000 posts, with their embedding", "again, given the embeddings"):
            kb._store.graph.write_in_batches("stages/links/clear", keep=None)
            show(what, command(kb.home, "analyze", "--only", "links"))
        show("stored", kb.query("RETURN COUNT { (:Alias) } AS aliases, COUNT { ()-[:REFERS_TO]->() } AS links").rows[0])
        show("on disk", f"{size_gb(kb.home)} GB")


if __name__ == "__main__":
    parts = {"simple": simple_english, "categories": english_categories, "articles": english_articles}
    arguments(__doc__, parts | {"aliases": ten_times_core}, needs_data=False)
