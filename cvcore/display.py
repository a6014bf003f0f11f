"""How a value shows in a notebook. `cvcore.notebook` registers the HTML of each class, as that takes later stages."""

from functools import singledispatch


@singledispatch
def as_html(value: object) -> str | None:
    """Return the value as HTML that stands alone, or None to show its repr."""
    return None


class Displayed:
    def _repr_html_(self) -> str | None:
        return as_html(self)


class Concluded(Displayed):
    """The outcome of a study or a comparison. Its `conclusion` stands for it wherever there is only text."""

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {getattr(self, 'conclusion', '')}>"
