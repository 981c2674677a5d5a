"""The tour that Neo4j Browser shows. It is served without a login, so it holds nothing personal."""

from html import escape

from graphkb.store.queries import Query, parse_query, query_text

_TOUR = ("topics", "shared", "ties", "places", "day", "posts")
_HOW = "Click the grey box to put it in the editor at the top. Edit its first line, and press the blue ▶ there."
_END = """<h3>Going on</h3>
    <p><code>graphkb query</code> lists many more queries, and <code>graphkb explore</code> has them as forms.
    Each list in the explorer shows its Cypher, which you can paste here.
    Nothing that you run here can change the graph.</p>"""


def tour() -> list[Query]:
    """Return the tour's queries. Each runs as it stands, and has its parameters on its first line."""
    return [parse_query(name, query_text(f"pipeline/pages/browser/{name}")) for name in _TOUR]


def guide() -> str:
    """Return the tour as HTML, with a slide for each question."""
    slides = [*map(_slide, tour()), _END]
    body = "\n".join(f'<slide class="row-fluid"><div class="col-sm-12">{slide}</div></slide>' for slide in slides)
    return f'<article class="guide"><carousel class="deck container-fluid">\n{body}\n</carousel></article>\n'


def _slide(query: Query) -> str:
    return (
        f"<h3>{escape(query.question)}</h3><p>{escape(query.purpose.partition('? ')[2])}</p><p>{_HOW}</p>"
        f'<pre class="pre-scrollable code runnable" style="max-height:9em;overflow:auto">{escape(query.body)}</pre>'
    )
