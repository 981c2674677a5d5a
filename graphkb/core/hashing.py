"""Hashes that identify records and tell when they have changed."""

import hashlib


def key_of(*parts: object) -> str:
    """An identity, as 32 hexadecimal digits."""
    text = "\x1f".join("" if part is None else str(part) for part in parts)
    return hashlib.blake2b(text.encode(), digest_size=16).hexdigest()


def digest_of(*parts: object) -> int:
    """A 40-bit number. An owner's digest is the sum of its records', so that the order of loading does not matter."""
    return int(key_of(*parts)[:10], 16)
