"""What is kept of activity, whatever its format."""

from dataclasses import replace

import polars as pl

from graphkb_loaders.batches import Batch, checked
from graphkb_loaders.tables.cells import number, trimmed
from graphkb_loaders.tables.times import NEEDS_TIME

ACTIONS = {
    "watch": "watch watched watching view viewed",
    "listen": "listen listened listening listened_to play played",
    "search": "search searched searched_for query",
    "browse": "browse browsed visit visited",
    "like": "like liked favourite favorite",
}
ACTION_OF = {word: action for action, words in ACTIONS.items() for word in words.split()}
LEAST_PLAY_S, LONGEST_PLAY_S, MOST_CHARS = 30, 7 * 86_400, 2000
_VIDEO = r"(?i)^(?:https?://)?(?:(?:\w+\.)?youtube\.com/(?:watch\?(?:.*&)?v=|shorts/)|youtu\.be/)([\w-]+)"
_CLIP = r"(?i)^(?:https?://)?(?:\w+\.)?tiktokv?\.\w+/.*?video/(\d+)"
_CONVERSATIONS = (
    r"(?i)^((?:https?://)?(?:[\w-]+\.)*(?:\w*mail|outlook|chat|messages|messenger|whatsapp|telegram|discord|slack|teams"
    r"|chatgpt|claude|gemini|copilot|perplexity)\.[^/]+)"
)
"""Sites whose pages are named after what was said there."""


def activity_batch(frame: pl.DataFrame) -> Batch:
    """Check actions whose times are read. One that has an `end` began its length before that.

    A row with no action, such as an ad, is counted and left out. So is a brief play.
    """
    action, seconds = pl.col("action"), pl.col("duration_s")
    frame = frame.with_columns(
        trimmed(pl.col("title", "creator", "url", "source")).str.replace_all(r"\s+", " ").str.head(MOST_CHARS),
        duration_s=number("duration_s"),
    )
    if "end" in frame.columns:
        start = pl.col("end") - pl.duration(milliseconds=(1000 * seconds.clip(0, LONGEST_PLAY_S)).round())
        frame = frame.with_columns(
            time=pl.coalesce("time", start), written_time=pl.coalesce("written_time", "written_end")
        )
    brief = action.is_in(["watch", "listen"]) & (seconds < LEAST_PLAY_S)
    wanted = frame.remove(pl.col("problem").is_null() & (action.is_null() | brief))
    private = pl.col("url").str.extract(_CONVERSATIONS)
    # A page with no title has its address in that place.
    is_title = private.is_null() & ~pl.col("title").str.contains(r"^(https?://\S*|[\w.-]+\.\w+/\S*[?#]\S*)$")
    wanted = wanted.with_columns(
        pl.col("source").str.to_lowercase(),
        title=pl.when(is_title).then("title"),
        url=pl.when(action != "search").then(pl.coalesce(private, _address())),
    )
    rules = [
        *((bad & pl.col("written_time").is_not_null(), why) for bad, why in NEEDS_TIME),
        (
            ~action.is_in(list(ACTIONS)),
            pl.format(f"unknown action '{{}}'; choose from {', '.join(ACTIONS)}", action.str.head(40)),
        ),
        (seconds > LONGEST_PLAY_S, "it lasts over a week"),
    ]
    return replace(checked("activity", wanted, rules), irrelevant=len(frame) - len(wanted))


def address_id() -> pl.Expr:
    """Return what the `url` of a row is known by: a video's id, or else the address without its scheme."""
    url = pl.col("url")
    page = _address().str.replace(r"^\w+://(www\.)?", "").str.strip_suffix("/")
    return pl.coalesce(url.str.extract(_VIDEO), url.str.extract(_CLIP), page)


def _address() -> pl.Expr:
    """A video has one address, and no address keeps a password, a query or a fragment."""
    url = pl.col("url")
    return pl.coalesce(
        "https://www.youtube.com/watch?v=" + url.str.extract(_VIDEO),
        "https://www.tiktokv.com/share/video/" + url.str.extract(_CLIP) + "/",
        url.str.replace(r"[?#;].*", "").str.replace(r"//[^/]*@", "//"),
    )
