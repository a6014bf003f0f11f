"""Widgets that show a choice and change it. The choice, not the widget, holds the value."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from itertools import count
from typing import Any

import streamlit as st

from cvcore.settings import Setting
from pages.shared.state import choices
from pages.shared.widgets.text import literal

LONGEST_SLIDER = 200
Change = Callable[[Any], None]
_renewals = count()


def bound(name: str, value: Any, on_change: Change | None = None) -> dict[str, Any]:
    """Return keywords that store what the user makes of a widget as the choice `name`.

    Give the widget `value` as its default too. A value set through the session state is sent only once, and a
    browser that missed it would show the first option, and report that as a choice.
    """
    change = on_change or partial(choices.put, name)
    keys = st.session_state.setdefault("widget keys", {})
    key, last_shown = keys.get(name, (name, value))
    if st.session_state.get(key, last_shown) != value:
        # A new widget: a browser that is behind would send the old value back, and it would pass for a choice.
        key = f"{name} {next(_renewals)}"
    keys[name] = key, value

    def changed() -> None:
        # Such a browser also reports on widgets that are gone, and Streamlit takes each report for a change.
        nonlocal value
        if st.session_state[key] != value:
            change(value := st.session_state[key])

    return {"key": key, "on_change": changed}


def select(
    label: str,
    name: str,
    options: Mapping[Any, str],
    value: Any,
    on_change: Change | None = None,
    widget: Callable[..., Any] = st.selectbox,
    **look: Any,
) -> None:
    """Draw `value` among `options`, which map values to what the user reads."""
    # Only a selectbox takes its options as plain text.
    by_text = {text if widget is st.selectbox else literal(text): each for each, text in options.items()}
    shown = next((text for text, each in by_text.items() if each == value), None)
    change = on_change or partial(choices.put, name)

    def changed(text: str | None) -> None:
        if text in by_text:
            change(by_text[text])

    if widget in (st.segmented_control, st.pills):
        look |= {"required": True, "default": shown}
    elif widget is st.select_slider:
        look["value"] = shown
    else:
        look["index"] = None if shown is None else list(by_text).index(shown)
    widget(label, list(by_text), **bound(name, shown, changed), **look)


def pick(label: str, name: str, options: Mapping[Any, str], default: Any = ..., **look: Any) -> Any:
    """Draw the choice `name` among `options`, and return it. The default is the first. `look` is as for `select`."""
    value = choices.get(name, next(iter(options)) if default is ... else default, list(options).__contains__)
    value = _own(options, value)
    select(label, name, options, value, **look)
    return value


def value_of(name: str, setting: Setting, default: Any = ...) -> Any:
    return _own(setting.choices, choices.get(name, setting.default if default is ... else default, setting.allows))


def _own(options: Iterable[Any], value: Any) -> Any:
    """Return the option that equals `value`, since a link's 10.0 equals 10 but cannot stand in for it."""
    return next((each for each in options if each == value), value)


def control(name: str, setting: Setting, value: Any = ..., on_change: Change | None = None, **look: Any) -> Any:
    """Draw the widget that suits a setting, and return its value."""
    value = value_of(name, setting) if value is ... else value
    label, look = setting.label, {"help": setting.help or None} | look
    if setting.choices:
        options = {each: setting.written(each) for each in setting.choices}
        widget: Any = st.selectbox if isinstance(setting.choices[-1], str) else st.select_slider
        select(label, name, options, value, on_change, widget, **look)
    elif isinstance(setting.default, bool):
        st.toggle(label, value, **bound(name, value, on_change), **look)
    elif setting.default is None:
        low, high = int(setting.low), int(setting.high)
        st.number_input(label, low, high, value, placeholder=setting.unset, **bound(name, value, on_change), **look)
    else:
        kind = type(setting.default)
        number: Callable[..., Any] = st.slider if setting.high <= LONGEST_SLIDER else st.number_input
        number(label, kind(setting.low), kind(setting.high), kind(value), **bound(name, kind(value), on_change), **look)
    return value


def folded(label: str, key: str, draw: Callable[[], None], **look: Any) -> None:
    """Draw an expander, filled only while it is open: hidden widgets cost the browser as much as shown ones."""
    st.session_state[key] = st.session_state.get(key, False)  # or a new label would close it
    box = st.expander(literal(label), key=key, on_change="rerun", **look)
    if box.open:
        with box:
            draw()


def undo(label: str, on_click: Callable[..., None], *arguments: Any, **look: Any) -> None:
    """Draw a quiet button that takes choices back, by calling `on_click(*arguments)`."""
    st.button(label, type="tertiary", icon=":material/undo:", on_click=on_click, args=arguments, **look)
