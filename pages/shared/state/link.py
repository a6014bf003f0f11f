"""Choices as the text of a link, and back."""

import base64
import json
import zlib
from typing import Any

LONG = 500
"""Past this many characters a value, such as a list of features, is packed."""
LONGEST = 40_000
"""Servers refuse addresses much longer than this."""
MOST_UNPACKED = 2_000_000
PACKED = "~"


def encode(value: Any) -> str | None:
    """Return the value as a link writes it, or None if no link can hold it."""
    text = json.dumps(value, separators=(",", ":"), ensure_ascii=False)
    if len(text) > LONG:
        text = PACKED + base64.urlsafe_b64encode(zlib.compress(text.encode())).decode()
    elif isinstance(value, str) and value and decode(value) == value:
        text = value
    return text if len(text) <= LONGEST else None


def decode(text: str) -> Any:
    """Return the value that a link wrote. Whatever is not JSON is a plain word."""
    try:
        if text.startswith(PACKED):
            return json.loads(zlib.decompressobj().decompress(base64.urlsafe_b64decode(text[1:]), MOST_UNPACKED))
        return json.loads(text)
    except (ValueError, zlib.error, RecursionError):
        return text
