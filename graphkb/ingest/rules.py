"""What makes two records the same one, and which of two versions holds. `store.records` names these functions."""

from graphkb.core.hashing import key_of
from graphkb.core.types import Row


def post_key(post: Row) -> str:
    """Spreadsheets reuse ids, so the key also covers the owner, and the time unless the id is an address."""
    owner = f"account {post['account']}" if post.get("account") else f"user {post['user']}"
    return key_of(
        owner,
        f"id {post['id']}" if post["id"] else f"text {post['text']}",
        None if "://" in (post["id"] or "") else post["time"],
    )


def deletion_key(deletion: Row) -> str:
    """A hash of the withdrawn post's id, or of the account that was deleted. Nothing else of it is kept."""
    if (id := deletion["id"]) is None:
        return key_of("deleted account", deletion["source"], deletion["account_id"])
    return key_of("deleted", id) if is_unique(id) else key_of("deleted", deletion["source"], id)


def is_unique(id: str) -> bool:
    """Say whether an id is too long to be another post's too, such as the number of a row in a diary."""
    return len(id) > 15


def checkin_key(checkin: Row) -> str:
    """A person checks in once at a time, at a venue or else at a position."""
    return key_of(checkin["user"], checkin["start"], checkin["venue"] or tuple(checkin["location"]))


def leg_key(leg: Row) -> str:
    """A person begins one leg at a time."""
    return key_of(leg["user"], "leg", leg["start"])


def account_key(account: Row) -> str:
    """An account is known by its network and its id there, never by its handle."""
    return f"{account['source'] or ''}:{account['id']}"


def news_key(item: Row) -> str:
    """An item is known by its address, its title and its time."""
    return key_of(item["url"] or item["id"], item["title"] or item["text"], item["time"])


def description_key(description: Row) -> str:
    """A video's id, or an address."""
    return str(description["id"])


def latest(earlier: Row, later: Row) -> Row:
    """Return the later version, with what only the earlier one says."""
    return earlier | {name: value for name, value in later.items() if value is not None}


def earliest(earlier: Row, later: Row) -> Row:
    """Return the earlier version, with what only the later one says."""
    return latest(later, earlier)


def combine_posts(earlier: Row, later: Row) -> Row:
    """Return the version that was edited last, else the later. What either says is non-public stays so."""
    cut_short = later["text"][-1:] in ("…", "") and earlier["text"].startswith(later["text"].rstrip("… "))
    winner = earliest if cut_short or (earlier["edited"] or 0) > (later["edited"] or 0) else latest
    return winner(earlier, later) | {"public": earlier["public"] and later["public"]}


def combine_news(earlier: Row, later: Row) -> Row:
    """Of two texts for one item, such as its abstract and its body, return the longer."""
    return (latest if len(later["text"] or "") > len(earlier["text"] or "") else earliest)(earlier, later)
