"""Hashes that identify records and tell when they have changed."""

import hashlib

DIGEST_RANGE = 2**40


def key_of(*parts: object) -> str:
    """Return an identity, as 32 hexadecimal digits."""
    text = "\x1f".join(["" if part is None else str(part) for part in parts])
    return hashlib.blake2b(text.encode(), digest_size=16).hexdigest()


def digest_of(*parts: object) -> int:
    """Return a number below `DIGEST_RANGE`. Such numbers are summed, so that the order of loading does not matter."""
    return int(key_of(*parts)[:10], 16)


def secret_hash(secret: str) -> str:
    """Return what is stored of a secret. Those are random and long, so they need no salt and no slow hash."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()
