"""Taking a new file in: whether there is room for it, whether it can be used, and which choices it keeps."""

import hashlib
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from copy import copy
from dataclasses import replace

import psutil

from cvcore import InputError, Spec, Table
from cvcore.problem import applicable_overrides
from pages.shared.state import choices, notices, session, source, visit
from pages.shared.state.visit import Upload
from pages.shared.tune import looks

MOST_HELD = psutil.virtual_memory().total // 4
"""Bytes for all visitors' files and tables. The rest is for reading and fitting them."""

_claiming = threading.Lock()


class Unusable(InputError):
    """The file can be read, but as it is read there is nothing to validate."""


def accept(name: str, content: bytes, even_if_unusable: bool = False) -> None:
    """Make this file the table in use. On an InputError, nothing changes.

    An unusable file is refused only if it would replace another. Otherwise the Data page may yet mend it.
    """
    held = visit.current()
    replaces = not even_if_unusable and (held.upload is not None or choices.is_awaiting_file())
    with undone_on_error():
        said = _turn_to(_upload(name, content))
        if replaces and isinstance(found := session.problem_or_error(), InputError):
            raise Unusable(str(found))
    if said:
        notices.add(said)


def hold(name: str, content: bytes, table: Table) -> None:
    """Make a project's file the table in use. The project brings the choices."""
    _claim(len(content) + int(table.frame.memory_usage(deep=True).sum()))
    new = visit.current().upload = _upload(name, content)
    choices.use_source(new.source)


@contextmanager
def undone_on_error() -> Iterator[None]:
    """On an InputError, put back the data, the choices and the pinned runs."""
    held = visit.current()
    before = {name: copy(value) if isinstance(value, dict | set) else value for name, value in vars(held).items()}
    try:
        yield
    except InputError:
        vars(held).update(before | {"needs": held.needs})
        raise


def accept_second(name: str, content: bytes) -> None:
    """Hold a file to predict or to test on, for the table in use."""
    held = visit.current()
    with _claiming:
        check_room(held.held_bytes + len(content))
        held.second = held.source, _upload(name, content)


def second() -> Upload | None:
    held = visit.current()
    return held.second[1] if held.second and held.second[0] == held.source else None


def drop_second() -> None:
    visit.current().second = None


def source_of(content: bytes) -> str:
    """Return what a link calls the file with this content."""
    return source.FILE + hashlib.sha256(content).hexdigest()[:12]


def _upload(name: str, content: bytes) -> Upload:
    return Upload(source_of(content), name, content)


def _turn_to(new: Upload) -> str:
    """Make this file the table in use. Return what the visitor should be told about their choices, if anything."""
    held, for_link = visit.current(), choices.is_awaiting_file()
    _claim(len(new.content))
    is_new = held.source.startswith(source.FILE) and new.source not in held.specs
    inherited = _inherited(new) if is_new else None
    held.upload = new
    if held.source != new.source:
        choices.use_source(new.source)
    if inherited:
        choices.use_spec(inherited)
        looks.forget()
    _claim(len(new.content) + int(source.table().frame.memory_usage(deep=True).sum()))
    if not (is_new and for_link):
        return ""
    outcome = "The link's choices fit it, and are used." if inherited else "The link's choices do not fit it."
    return f"This is not the file that the link was made for. {outcome}"


def _inherited(new: Upload) -> Spec | None:
    """Return the choices of the file in use, or of the awaited one, if they suit the new file too.

    Where the new file's dates, decimals or codes for missing could be read in two ways, they are read as before.
    """
    chosen, earlier = choices.spec(), None if choices.is_awaiting_file() else source.table()
    by_column = {name: value for name, value in chosen.reading.items() if isinstance(value, dict)}
    for reading in [by_column] if by_column == chosen.reading else [chosen.reading, by_column]:  # its layout may differ
        try:
            table = source.read(new, dict(reading))
        except InputError:
            continue
        if earlier:
            suits = _columns(table) == _columns(earlier)
        else:
            suits = applicable_overrides(chosen.problem, table) == chosen.problem
        if suits:
            return replace(chosen, reading=source.read_as_decided(table, reading, earlier.decided if earlier else {}))
    return None


def _columns(table: Table) -> set[object]:
    """Return what must agree for two files to have the same columns: the names and, without a header, the types."""
    return {name if table.has_header else (name, kind.kind in "iuf") for name, kind in table.frame.dtypes.items()}


def _claim(size: int) -> None:
    """Reserve memory for the upload, until the visitor replaces it or the visit ends."""
    with _claiming:
        check_room(size)
        visit.current().held_bytes = size


def check_room(size: int) -> None:
    """Raise an InputError if this visitor cannot hold `size` bytes. Someone who is alone is never refused."""
    visits = [each for each in list(visit.VISITS.values()) if each is not visit.current()]
    others = sum(each.total_bytes() for each in visits)
    if others and others + size > MOST_HELD:
        raise InputError(
            "The server's memory is full of other visitors' tables. "
            f"Try a smaller file, or try again {visit.KEPT_MINUTES} minutes after someone has left."
        )
