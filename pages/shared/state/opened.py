"""The file that the command line named. Once others can reach the server, only a link with its key opens it."""

import secrets
from pathlib import Path
from typing import NamedTuple

from cvcore import InputError, Spec
from cvcore.words import quoted
from pages.shared import hosts
from pages.shared.state import choices, notices, projects, session, uploads, visit

KEY = "open"
"""The key's name in a link. The address bar drops it at once, so a link that is copied from there has none."""


class Offer(NamedTuple):
    path: Path
    spec: Spec
    key: str


_offer: Offer | None = None


def offer(path: Path, spec: Spec) -> None:
    global _offer
    _offer = Offer(path, spec, secrets.token_urlsafe())


def query() -> str:
    """Return what a link needs at its end to open the file; empty if it needs nothing."""
    return f"?{KEY}={_offer.key}" if _offer and not hosts.is_private() else ""


def take(key: str, names_data: bool) -> None:
    """Give a new visitor the file, if they may have it and their link asks for no other data."""
    if _offer is None or not (hosts.is_private() or secrets.compare_digest(key.encode(), _offer.key.encode())):
        return
    if names_data and not choices.is_awaiting_file():
        return
    try:
        content = _offer.path.read_bytes()
        if names_data and uploads.source_of(content) != visit.current().source:
            return
        projects.accept_any(_offer.path.name, content, even_if_unusable=True)
        if not names_data and _offer.spec != Spec():
            session.use_spec(_offer.spec)
    except (OSError, InputError) as error:
        notices.add(f"{quoted(_offer.path.name)} was not loaded. {getattr(error, 'strerror', error)}")
