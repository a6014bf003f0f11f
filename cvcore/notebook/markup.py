"""The few pieces of HTML that displays are made of. Each takes plain text, and keeps it as text."""

from collections.abc import Callable, Iterable
from functools import wraps
from html import escape
from typing import TypeVar

import pandas as pd

from cvcore.display import as_html
from cvcore.words import counted

Value = TypeVar("Value")

MOST_ROWS = 40
# Colours come from the notebook, so its dark theme works too. `div` outranks Jupyter's own rules for tables.
STYLE = """
div.foldwise { max-width: 62em; line-height: 1.45 }
div.foldwise.foldwise p { margin: .35em 0; text-align: left }
div.foldwise .headline { font-size: 1.2em; font-weight: 600 }
div.foldwise .caption { opacity: .72; font-size: .92em }
div.foldwise .point { border-left: 3px solid #8888; padding-left: .8em; margin: .8em 0 }
div.foldwise .flatters, div.foldwise .distorts { border-color: #D55E00 }
div.foldwise .handled { border-color: #009E73 }
div.foldwise.foldwise table { margin: .7em 0; border-collapse: collapse; table-layout: auto; font-size: .92em }
div.foldwise.foldwise table tr { background: none }
div.foldwise.foldwise table :is(th, td) { padding: .25em 1.2em .25em 0; border: 0; text-align: left }
div.foldwise.foldwise table th { border-bottom: 1px solid #8886; vertical-align: bottom }
div.foldwise.foldwise table { color: inherit }
div.foldwise.foldwise table.board { width: 100% }
div.foldwise.foldwise table.board td { padding-block: 1px; vertical-align: middle }
div.foldwise .board td:is(:first-child, :last-child) { white-space: nowrap }
div.foldwise.foldwise .board svg { display: block; width: 100%; height: 1.5em; margin: 0; overflow: visible }
div.foldwise .swatch { display: inline-block; width: .8em; height: .8em; margin-right: .35em; outline: 1px solid #8886 }
div.foldwise .key > span { display: inline-block; margin-right: 1.2em; font-size: .92em }
"""


def display(kind: type[Value]) -> Callable[[Callable[[Value], Iterable[str]]], Callable[[Value], str]]:
    """Register a function that yields pieces of HTML as the display of `kind`."""

    def register(pieces: Callable[[Value], Iterable[str]]) -> Callable[[Value], str]:
        @wraps(pieces)
        def whole(value: Value) -> str:
            # The other two classes stop MathJax from taking "$5 to $9" for a formula.
            body = f"<style>{STYLE}</style>{''.join(pieces(value))}"
            return f'<div class="foldwise tex2jax_ignore mathjax_ignore">{body}</div>'

        as_html.register(kind, whole)
        return whole

    return register


def text(words: object) -> str:
    """Return HTML for plain text. A dollar sign stands apart, so that no notebook takes two for a formula."""
    return escape(str(words)).replace("$", "<span>$</span>")


def paragraph(words: object, kind: str = "") -> str:
    return f'<p class="{kind}">{text(words)}</p>' if words else ""


def headline(words: object) -> str:
    return paragraph(words, "headline")


def caption(*sentences: str) -> str:
    return paragraph(" ".join(filter(None, sentences)), "caption")


def table(frame: pd.DataFrame, total: int | None = None, noun: str = "line") -> str:
    """Return the first lines of a frame, without its index. `total` counts them all, if some are cut already."""
    head = "".join(f"<th>{text(name)}</th>" for name in frame.columns)
    shown = frame.head(MOST_ROWS)
    lines = ("".join(f"<td>{text(cell)}</td>" for cell in line) for line in shown.itertuples(index=False))
    left_out = (total or len(frame)) - len(shown)
    more = caption(f"And {counted(left_out, f'more {noun}')}.") if left_out else ""
    return f"<table><tr>{head}</tr>{''.join(f'<tr>{line}</tr>' for line in lines)}</table>{more}"
