"""How each class looks on every page: a colour, and a second sign for readers who cannot tell colours apart."""

import numpy as np

from cvcore.charts.style import Props, Theme, labels, mixed
from cvcore.problem import Problem
from cvcore.words import one_line

# Okabe and Ito's colours, then Paul Tol's, both made for colour-blind readers. Indigo is kept for test rows.
CLASS_COLOURS = ("#56B4E9", "#D55E00", "#009E73", "#F0E442", "#CC79A7", "#0072B2", "#E69F00", "#882255", "#999933")
OTHER_CLASSES = "#9AA0AC"
PATTERNS = ("", "/", ".", "x", "\\", "-", "+", "|")
HATCHING: Props = {"fillmode": "overlay", "size": 6, "solidity": 0.2, "fgcolor": "#000", "fgopacity": 0.25}
DASHES = ("solid", "dash", "dot", "dashdot", "12px,3px", "2px,2px")
SYMBOLS = ("circle", "triangle-up", "square")


def class_order(problem: Problem) -> list[int]:
    """Return positions in `problem.classes`, the positive class first, where stacked bars share an edge."""
    return sorted(range(len(problem.classes)), key=lambda each: problem.classes[each] != problem.positive)


def class_names(problem: Problem) -> list[str]:
    """Return a name for each entry of `problem.classes`. A bare number would pass for a count, so it gets a word."""
    return [f"Class {name}" if name.removeprefix("-").isdecimal() else name for name in map(one_line, problem.classes)]


def class_labels(problem: Problem, most: int = 28) -> list[str]:
    """Return the `class_names`, cut to fit and safe to draw."""
    return labels(class_names(problem), most)


def class_colours(problem: Problem) -> list[str]:
    """Return a colour for each class. The positive class is vermilion; past 27 classes, the rarest share grey."""
    if problem.positive is not None:
        return [CLASS_COLOURS[int(each == problem.positive)] for each in problem.classes]
    counts = np.bincount(problem.outcomes, minlength=len(problem.classes))
    palette = [
        *CLASS_COLOURS,
        *(mixed(colour, grey, 0.5) for grey in ("#FFFFFF", "#000000") for colour in CLASS_COLOURS),
    ]
    commonest = np.sort(np.argsort(-counts, kind="stable")[: len(palette)])
    own = dict(zip(commonest.tolist(), palette, strict=False))
    return [own.get(each, OTHER_CLASSES) for each in range(len(counts))]


def class_fills(problem: Problem, theme: Theme) -> list[Props]:
    """Return a bar marker for each class. The positive class is hatched; those that share grey are plain."""
    fills, edge = [], {"color": theme.paper, "width": 0.6}
    for each, colour in enumerate(class_colours(problem)):
        place = each if problem.positive is None else int(problem.classes[each] == problem.positive)
        shape = "" if colour == OTHER_CLASSES else PATTERNS[place % len(PATTERNS)]
        fills.append({"color": colour, "pattern": HATCHING | {"shape": shape}, "line": edge})
    return fills
