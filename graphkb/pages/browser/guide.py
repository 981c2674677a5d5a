"""The guide and the style that Neo4j Browser loads. They are served without a login, so they hold nothing personal."""

import json
from html import escape

from graphkb.store.queries import Query, catalogue, query_text

# Each label's colour, diameter and caption. Where a node has two labels, the later one here wins.
STYLES = {
    "User": ("#2a6f97", 80, "name"),
    "Topic": ("#c2611f", 80, "name"),
    "Post": ("#cfe3ef", 80, "text"),
    "PublicOwnPost": ("#cfe3ef", 80, "text"),
    "Quotable": ("#cfe3ef", 80, "text"),
    "Category": ("#f2c48d", 65, "title"),
    "Article": ("#f7e7c1", 65, "title"),
    "Redirect": ("#ece7dc", 50, "title"),
    "Alias": ("#ece7dc", 50, "text"),
    "Word": ("#e2e2e2", 50, "text"),
    "Entity": ("#d5c6ee", 50, "name"),
    "Hashtag": ("#d5c6ee", 50, "name"),
    "Mention": ("#c6cdee", 50, "name"),
    "Link": ("#dde0f2", 50, "name"),
    "Person": ("#eec6de", 50, "name"),
    "Organisation": ("#eecfc6", 50, "name"),
    "Location": ("#c6eee2", 50, "name"),
    "Theme": ("#6d4fb3", 65, "context"),
    "Place": ("#2f7d50", 65, "caption"),
    "Visit": ("#bfe3cc", 50, "start"),
    "Trip": ("#8fcbc4", 50, "mode"),
    "Leg": ("#cdeae6", 50, "mode"),
    "StatedLeg": ("#e3f1ef", 50, "mode"),
    "CheckIn": ("#d9edb7", 50, "venue"),
    "Correction": ("#edeab7", 50, "action"),
    "News": ("#f3cfd6", 65, "title"),
    "Account": ("#b9cfdc", 50, "handle"),
    "Language": ("#d8d8d8", 50, "code"),
    "Hour": ("#d8d8d8", 50, "hour"),
    "Load": ("#d8d8d8", 50, "format"),
    "Deletion": ("#d8d8d8", 50, "key"),
    "Analysis": ("#d8d8d8", 50, "stage"),
    "Wiki": ("#d8d8d8", 50, "name"),
    "Home": ("#d8d8d8", 50, "schema_version"),
}
# The parameters whose values come from the graph, so that every query has an answer without typing.
_FROM_GRAPH = ("user", "topic", "interest", "id")


def style() -> str:
    """Return the colours, sizes and captions of nodes, as Neo4j Browser's style sheet."""
    rules = ['relationship { color: #a5abb6; shaft-width: 1px; font-size: 8px; padding: 3px; caption: "<type>"; }']
    for label, (colour, diameter, caption) in STYLES.items():
        ink = "#ffffff" if int(colour[3:5], 16) < 0x90 else "#1d2329"
        look = f"color: {colour}; border-color: {colour}; text-color-internal: {ink}; diameter: {diameter}px"
        rules.append(f'node.{label} {{ {look}; caption: "{{{caption}}}"; }}')
    return "\n".join(rules) + "\n"


def guide() -> str:
    """Return the guide as HTML: a first query, and then the catalogue."""
    queries = catalogue()
    start = f"""<h3>graphkb</h3>
        <p>Click a grey box to put it in the editor, then press ▶ or Enter.</p>
        <p><b>What lies behind a person's interests?</b> The person with most posts, their topics, a post on each,
        and its path through Wikipedia's categories. Double-click any node to go further.</p>
        {_box(_for_busiest(queries["explore_user"].text))}
        <p>The arrow below leads to the whole catalogue.</p>"""
    slides = [start, *map(_slide, queries.values())]
    body = "\n".join(f'<slide class="row-fluid"><div class="col-sm-12">{slide}</div></slide>' for slide in slides)
    return f'<article class="guide"><carousel class="deck container-fluid">\n{body}\n</carousel></article>\n'


def _body(text: str) -> str:
    return text.partition("\n\n")[2].strip()


def _for_busiest(text: str) -> str:
    """A query about `$user` with nothing to fill in."""
    return f"CALL () {{ {_body(query_text('pipeline/pages/browser/busiest'))} }}\n" + _body(text).replace(
        ":User {name: $user}", ""
    )


def _slide(query: Query) -> str:
    parts = [f"<h3>{escape(query.name)}</h3><p>{escape(query.purpose)}</p>"]
    if query.parameters:
        parts.append(f"<p>First set the parameters, as you like them:</p>{_box(_setting(query))}")
    return "".join([*parts, _box(_body(query.text))])


def _setting(query: Query) -> str:
    """The browser's command that sets a query's parameters to their examples."""
    names = [each.name for each in query.parameters]
    values = [
        each.name if each.name in _FROM_GRAPH else f"{json.dumps(each.example)} AS {each.name}"
        for each in query.parameters
    ]
    examples = " ".join(_for_busiest(query_text("pipeline/pages/browser/examples")).split())
    source = f"CALL () {{ {examples} }} " if set(names) & set(_FROM_GRAPH) else ""
    return f":param [{{{', '.join(names)}}}] => {{ {source}RETURN {', '.join(values)} }}"


def _box(text: str) -> str:
    return (
        f'<pre class="pre-scrollable code runnable" style="max-height:9em;overflow:auto">{escape(text.strip())}</pre>'
    )
