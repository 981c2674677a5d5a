"""Tables of private messages. They have a time and a text, and would pass for posts."""

import re
from collections.abc import Iterator

from graphkb_loaders.batches import Batch, typed
from graphkb_loaders.tables.columns import SHOWING, plain_heading
from graphkb_loaders.tables.table import Table

_OF_A_PERSON = r"(screen|user|display)?(name|id|user|handle|address|email|number|phone)?s?"
_SENDER = re.compile(rf"(from|sender|sentby|absender|expéditeur|remitente|mittente){_OF_A_PERSON}")
_RECIPIENT = re.compile(rf"(recipient|receiver|sentto|empfänger|destinataire|destinatario){_OF_A_PERSON}|bcc")
_TO = re.compile(rf"to{_OF_A_PERSON}")
_CHAT = re.compile(r"(chat|dmconversation)(id|name|title|type|session)|conversation(type|title|name)")
_CONVERSATION = re.compile(r"conversation(id)?")
# Tables of tweets also say whom each is from and to, and call their threads conversations.
_OF_TWEETS = re.compile(r".*(tweet|inreplytostatus).*")
_OF_POSTS = re.compile(rf"{_OF_TWEETS.pattern}|.*(repost|reblog|like|favou?rite|hashtag).*|post|(post|status)(id|text)")


def _headed(table: Table, pattern: re.Pattern[str]) -> list[str]:
    return [heading for heading in table.headings if pattern.fullmatch(plain_heading(heading))][:1]


def proof(table: Table) -> list[str]:
    """Return the headings that show a table of texts to be of messages, if any do."""
    if not (table.has("text") or table.has("title")):
        return []
    sender, addressed = _headed(table, _SENDER), _headed(table, _TO) or _headed(table, _CONVERSATION)
    both = sender + addressed if sender and addressed and not _headed(table, _OF_TWEETS) else []
    return _headed(table, _RECIPIENT) or _headed(table, _CHAT) or both


def doubt(table: Table, private_name: str | None) -> str | None:
    """Say why a plain table may be of messages, unless it states who could see each text."""
    if any(map(table.has, SHOWING)):
        return None
    signs = [heading for pattern in (_SENDER, _TO, _CONVERSATION) for heading in _headed(table, pattern)]
    signs = [] if _headed(table, _OF_POSTS) else signs
    if not (private_name or signs):
        return None
    sign, what = (f"the name {private_name!r}", "that") if private_name else (f"the column {signs[0]!r}", "the column")
    return (
        f"{sign} suggests private messages, so nothing of it is stored; "
        f"if these are posts, rename {what}, or add a column `public`"
    )


def read(table: Table) -> Iterator[Batch]:
    """Yield a row for each message, with nothing of it."""
    notes = [f"a table of private messages, going by {' and '.join(map(repr, proof(table)))}; they are never stored"]
    for frame in table.rows([]):
        yield Batch("messages", typed("messages", frame.select("line")), notes=notes)
        notes = []
