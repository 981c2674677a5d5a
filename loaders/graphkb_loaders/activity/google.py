"""Google's My Activity and YouTube's histories, in JSON and HTML. Addresses tell a record's kind in any language."""

import html
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any
from urllib.parse import parse_qs, urlsplit

from graphkb_loaders.activity.stamps import Stamps
from graphkb_loaders.base import MAX_RECORD_CHARS, InputError, Options
from graphkb_loaders.batches import Batch
from graphkb_loaders.batching import Record, Skip, batches_from, dig
from graphkb_loaders.json_stream import has_keys, is_array, items
from graphkb_loaders.sources import Source

Verb = tuple[str, str]
"""What stands before a title, and what after."""

_WATCHED = [
    *("Watched …", "… angesehen", "Vous avez regardé …", "Je hebt naar … gekeken", "Has visto …", "Hai guardato …"),
    *(
        "… adlı videoyu izlediniz",
        "… katsottiin",
        "Obejrzano: …",
        "… を視聴しました",
        "Tittade på …",
        "Så på …",
        "Så …",
    ),
    *("… 을(를) 시청했습니다.", "Просмотрено видео …", "Ați vizionat …", "Παρακολουθήσατε το βίντεο …", "Assistiu a …"),
]
_KNOWN: list[Verb] = [(each.partition("…")[0], each.partition("…")[2]) for each in _WATCHED]
_SAMPLE, _LEAST_TITLES = 2000, 5
_VIDEO = re.compile(r"youtube\.com/(watch\?|shorts/)")
_ASSISTANTS = re.compile(r"(?i)assist|gemini|bard|gmail|\bAI\b")
_CELL = '<div class="outer-cell'
_HEADER = re.compile(r'mdl-typography--title">(.*?)<', re.S)
_CONTENT = re.compile(r'<div class="content-cell[^>]*>(.*?)</div>', re.S)
_LINK = re.compile(r'<a href="([^"]*)"[^>]*>(.*?)</a>', re.S)


def detect(source: Source) -> bool:
    """Say whether this is a list of a Google product's activity."""
    head = source.head
    if head.lstrip().startswith("<"):
        return _CELL in head and "mdl-typography--title" in head
    return (
        is_array(head)
        and has_keys(head, "header", "title", "time")
        and has_keys(head, "products") | has_keys(head, "titleUrl")
    )


def read(source: Source, options: Options) -> Iterator[Batch]:
    """Yield the watches, searches, likes and visited pages. Ads and all else are left out."""
    records = (
        _cells(source, Stamps(options, source.modified))
        if source.head.lstrip().startswith("<")
        else items(source, "item")
    )
    sample = list(islice(records, _SAMPLE))
    actions = Actions(record for _, record in sample)
    yield from batches_from("activity", chain(sample, records), actions.of, options, utc=True)


class Actions:
    """Reads the records of one file, whose verbs show in a sample of them."""

    def __init__(self, sample: Iterable[Any]) -> None:
        records = [
            each for each in sample if isinstance(dig(each, "title"), str) and isinstance(dig(each, "titleUrl"), str)
        ]
        self._watched, self._visited = (
            _usual_verb([each for each in records if _kind(each) == kind], known)
            for kind, known in (("watch", _KNOWN), ("browse", [("Visited ", "")]))
        )

    def of(self, record: Any) -> Iterator[Record]:
        """Yield a record's row, which has no action unless it is to be kept."""
        if "problem" in record:
            raise Skip(record["problem"])
        header, url, title = (
            record.get("header") or "",
            record.get("titleUrl") or "",
            record["title"].replace("\xa0", " "),
        )
        kind, query, row = _kind(record), parse_qs(urlsplit(url).query), {"time": record["time"]}
        tube, channel = "youtube.com/" in url or header.startswith("YouTube"), dig(record, "subtitles", 0)
        is_ad = any("Google" in each["name"] for each in record.get("details") or ())
        if is_ad or _ASSISTANTS.search(" ".join(record.get("products") or [header])):
            pass
        elif kind == "search":
            typed = query.get("search_query") or query["q"]
            row |= {"action": kind, "source": "youtube" if tube else "google", "title": typed[0]}
        elif kind == "browse":
            row |= {"action": kind, "source": "google" if "/url?" in url else "chrome"}
            row |= {"url": query["q"][0] if "/url?" in url else url, "title": _without(self._visited, title) or title}
        elif kind == "watch":
            watched, liked = _without(self._watched, title), _without(("Liked ", ""), title)
            action = ("listen" if "music.youtube" in url else "watch") if watched else liked and "like"
            creator = channel["name"].removesuffix(" - Topic") if dig(channel, "url") else None
            row |= {"action": action, "source": "youtube", "title": watched or liked, "creator": creator}
            row["url"] = url if query.get("v") or "/shorts/" in url else None
            row["title"] = row["url"] and row["title"]
        elif (
            tube
            and not (url or channel)
            and any(self._watched)
            and all(part.strip() in title for part in self._watched)
        ):
            # A video that was removed has a stock sentence with the same verb.
            row |= {"action": "watch", "source": "youtube"}
        yield "activity", row


def _kind(record: Any) -> str | None:
    url = record.get("titleUrl") or ""
    if re.search(r"youtube\.com/results\?(.*&)?search_query=[^&]|//(www\.)?google\.[\w.]+/search\?(.*&)?q=[^&]", url):
        return "search"
    if re.search(r"//(www\.)?google\.[\w.]+/url\?(.*&)?q=http", url) or (
        url and "Chrome" in (record.get("products") or ())
    ):
        return "browse"
    return "watch" if _VIDEO.search(url) else None


def _without(verb: Verb, text: str) -> str | None:
    before, after = verb
    return text[len(before) : len(text) - len(after)] if text.startswith(before) and text.endswith(after) else None


def _usual_verb(records: Sequence[Any], known: Sequence[Verb]) -> Verb:
    """One that is known, or that HTML shows; or else the words with which nearly all titles begin and end."""
    titles = list({record["title"].replace("\xa0", " ") for record in records})
    shown = Counter(record["verb"] for record in records if "verb" in record and record["verb"] != ("Liked ", ""))
    for verb in (*(verb for verb, _ in shown.most_common(1)), *known):
        fits = sum(_without(verb, title) is not None for title in titles)
        if fits > len(titles) / 2 or (fits and verb == known[0]):
            return verb
    before = _shared([re.findall(r"\S+\s+", title) for title in titles])
    after = _shared([re.findall(r"\s+\S+", title)[::-1] for title in titles])
    return "".join(before), "".join(reversed(after))


def _shared(titles: Sequence[list[str]]) -> list[str]:
    words: list[str] = []
    while len(titles) >= _LEAST_TITLES:
        following = Counter(each[len(words)] for each in titles if each[: len(words)] == words and each[len(words) :])
        if not following or max(following.values()) < 0.8 * len(titles):
            break
        words.append(following.most_common(1)[0][0])
    return words


def _cells(source: Source, stamps: Stamps) -> Iterator[tuple[int, Any]]:
    """The records of a page, in the shape of the JSON."""
    rest, number = None, 0
    with source.text() as stream:
        for block in chain(iter(lambda: stream.read(1 << 20), ""), [_CELL]):
            *cells, last = ((rest or "") + block).split(_CELL)
            if len(last) > MAX_RECORD_CHARS:
                raise InputError(f"one record is over the limit of {MAX_RECORD_CHARS:,} characters")
            records = [_record(cell) for cell in cells[1:]]
            rest = _CELL + last if cells else last
            stamps.learn(record["time"] for record in records if "time" in record)
            for number, record in enumerate(records, number + 1):  # noqa: B020
                yield number, record | ({"time": stamps.seconds(record["time"])} if "time" in record else {})


def _record(cell: str) -> dict[str, Any]:
    header, contents = _HEADER.search(cell), _CONTENT.findall(cell)
    lines = [line for line in re.split(r"<br\s*/?>", contents[0]) if line.strip()] if contents else []
    if header is None or len(lines) < 2:
        return {"problem": "not a record of this format"}
    link, channel = _LINK.search(lines[0]), _LINK.search(lines[1]) if lines[2:] else None
    products, *others = contents[-1].split("<b>")[1:] or [""]
    record: dict[str, Any] = {
        "header": _text(header[1]),
        "title": _text(lines[0]).strip(),
        "time": _text(lines[-1]),
        "products": _text(products.partition("</b>")[2]).split("\u2003"),
        # The other sections, on why the record was kept and where it was made, have links.
        "details": [{"name": each} for each in others if "<a " not in each],
    }
    record["products"] = [each.strip() for each in record["products"]]
    if link:
        verb = _text(lines[0][: link.start()]).lstrip(), _text(lines[0][link.end() :]).rstrip()
        record |= {"titleUrl": html.unescape(link[1]), "verb": verb}
    if lines[2:]:
        record["subtitles"] = [{"name": _text(lines[1]), "url": channel and channel[1]}]
    return record


def _text(markup: str) -> str:
    return html.unescape(re.sub(r"<[^>]*>", "", markup)).replace("\xa0", " ")
