"""A share of some rows, in words: out of 100 where there are that many, and otherwise as the count it is."""

from dataclasses import dataclass

from cvcore.words import counted


def of_100(share: float) -> str:
    """Return 'about 95'. Rounding never makes all out of most, or none out of a few."""
    if share in (0, 1):
        return "all 100" if share else "none"
    count = round(100 * share)
    return {0: "fewer than 1", 100: "more than 99"}.get(count, f"about {count}")


@dataclass(frozen=True)
class Share:
    hits: int
    tests: int
    rows: int
    """How many different rows the tests were of: fewer than `tests` where rows are tested again."""

    def whole(self, noun: str = "row") -> str:
        """Return '100 rows', or 'the 2 rows'."""
        return counted(100, noun) if self.rows >= 100 else f"the {counted(self.rows, noun)}"

    def that_are(self, label: str) -> str:
        """Return 'the 2 rows that are “B”'."""
        return f"{self.whole()} that {'is' if self.rows == 1 else 'are'} {label}"

    @property
    def part(self) -> str:
        """'about 95', '3' or 'both': how many of `whole`."""
        if self.rows >= 100:
            return of_100(self.hits / self.tests)
        if self.hits == 0:
            return "none"
        if self.hits == self.tests:
            return {1: "that one", 2: "both"}.get(self.rows, f"all {self.rows}")
        count = self.hits * self.rows / self.tests
        return f"{self.hits}" if self.tests == self.rows else f"an average of {count:.{2 if count < 1 else 1}f}"
