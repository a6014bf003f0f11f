"""The table in use: a sample, or the visitor's upload."""

import io
from collections.abc import Mapping
from typing import Any

import streamlit as st

from cvcore import InputError, Spec, Table, read_table
from cvcore.samples import SAMPLES
from cvcore.studies import table_for
from cvcore.tables import checked_options
from pages.shared.state import cache, choices, notices, visit
from pages.shared.state.visit import Upload

FILE = "file-"
"""An upload's source is this and the start of its digest."""


def reading() -> dict[str, Any]:
    """Return the overrides for `read_table`. Change them with `session.change_reading`."""
    return choices.get("reading", {})


def data() -> str | Upload:
    """Return the key of the sample in use, or the upload."""
    if choices.is_awaiting_file():
        raise InputError("The file that this link was made for is not here. Upload it in the sidebar.")
    held = visit.current()
    return held.upload if held.upload and held.upload.source == held.source else held.source


def table() -> Table:
    """Return the table as the choices read it. Overrides that it cannot be read with are dropped, with a message."""
    in_use = data()
    try:
        return read(in_use, reading())
    except InputError as error:
        if not reading():
            raise
        notices.add(f"{error} The table is read as guessed.")
        choices.clear("reading")
        return table()


def read(data: str | Upload, overrides: Mapping[str, Any]) -> Table:
    """Return a sample's or an upload's table.

    Choices about columns that it lacks are passed over, and apply again when another sheet or header row brings the
    columns back.
    """

    def read_what_applies() -> Table:
        try:
            return _read(data, overrides)
        except InputError:
            for_all = {name: value for name, value in overrides.items() if not isinstance(value, dict)}
            if for_all == overrides:
                raise
        columns = (plain := _read(data, for_all)).frame.columns
        by_column = {
            name: present
            for name in overrides.keys() - for_all.keys()
            if (present := {column: each for column, each in overrides[name].items() if column in columns})
        }
        return _read(data, for_all | by_column) if by_column else plain

    return cache.latest("table", (data if isinstance(data, str) else data[:2], overrides), read_what_applies)


def read_as_decided(table: Table, overrides: Mapping[str, Any], decided: Mapping[str, Any]) -> dict[str, Any]:
    """Return `overrides`, with those added that read `table` as an earlier file was read."""
    alike = table_for(Spec(decided=decided), table).overrides
    return {**overrides, **{name: told for name, told in alike.items() if told != table.overrides.get(name)}}


def _read(data: str | Upload, overrides: Mapping[str, Any]) -> Table:
    if isinstance(data, str):
        return table_for(Spec(reading=overrides), SAMPLES[data].load())
    checked_options(overrides)  # they may come from a link
    with st.spinner("Reading the file"):
        return read_table(io.BytesIO(data.content), name=data.name, **overrides)
