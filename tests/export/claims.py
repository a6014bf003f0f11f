"""Each kind of sentence in the report, with a check of it against the stored predictions by pandas and scikit-learn."""

import re
from functools import cached_property

import numpy as np
import pandas as pd
from sklearn import metrics

from cvcore.scoring import METRICS, beats_baseline

CLAIMS = {}
PIECES = {
    "N": r"(−?\d(?:[\d,]*\d)?(?:\.\d+)?(?:e[+−]\d+)?%?)",
    "Q": r"“([^”]*)”",
    "WHOLE": r"(100|the \d+) (?:such )?rows?",
    "PART": r"(none|both|that one|(?:all |about |more than |fewer than |an average of )?\d+(?:\.\d+)?)",
}


def claim(pattern):
    def register(check):
        CLAIMS[re.compile(pattern.format(**PIECES))] = check
        return check

    return register


def value(text):
    return float(text.replace("−", "-").replace(",", "").removesuffix("%")) / (100 if "%" in text else 1)


def is_written(text, exact):
    """Whether `text` is `exact`, rounded to the digits that it has."""
    digits, _, exponent = text.replace("−", "-").removesuffix("%").partition("e")
    unit = 10.0 ** (int(exponent or 0) - len(digits.partition(".")[2])) / (100 if "%" in text else 1)
    return abs(value(text) - exact) <= unit * 0.5001


def is_share(whole, part, tests, hits):
    """Whether "of `whole`, `part`" is true of these test rows, of which `hits` are counted."""
    rows, share = tests.row.nunique(), hits[tests.index].mean()
    size = min(rows, 100)
    assert whole == ("100" if rows >= 100 else f"the {rows}")
    if part in ("none", "both", "that one", f"all {size}"):
        return share == (part != "none") and size == {"both": 2, "that one": 1}.get(part, size)
    *words, count = part.split()
    if words[-1:] == ["than"]:
        return 0.99 < share < 1 if words[0] == "more" else 0 < share < 0.01
    exact = rows < 100 and len(tests) == rows
    return 0 < share < 1 and bool(words) != exact and is_written(count, share * size)


class Facts:
    def __init__(self, subject):
        self.subject, self.result, self.model, self.score = subject, subject.result, subject.model, subject.score
        self.problem, self.metric = subject.result.problem, subject.score.metric
        self.made = self.result.predictions_of(self.model)
        self.bar = self.result.score(self.result.baseline(self.metric), self.metric).estimate
        self.beats = beats_baseline(self.result, self.model, self.metric)
        self.leads = self.metric.sign * (np.array(self.score.interval) - self.bar)
        self.right = self.made.actual == self.made.predicted

    def named(self, words):
        return self.result.score(self.model, next(key for key, m in METRICS.items() if m.in_sentence == words))

    def rows_of(self, label, column="actual"):
        return self.made[self.made[column].astype(str) == label]

    def error(self, key, model=None):
        made = self.result.predictions_of(model or self.model)
        function = metrics.mean_absolute_error if key == "mae" else metrics.root_mean_squared_error
        return function(made.actual, made.predicted)

    @cached_property
    def errors(self):
        return self.made.predicted - self.made.actual

    @cached_property
    def caught(self):
        return self.right.groupby(self.made.actual.astype(str)).mean()

    @cached_property
    def flagged(self):
        decision = self.subject.decision
        return pd.Series(decision.flagged) if decision else self.made.predicted == self.problem.positive

    def per_cases(self, rows):
        return round(self.subject.decision.cases * rows.mean())


def unchecked(facts, text):
    """Check every claim in `text`, and return the rest of it, less names that may hold a digit."""
    spans = []
    for pattern, check in CLAIMS.items():
        for found in pattern.finditer(text):
            assert check(facts, *found.groups()), f"{found[0]!r} in {text!r}"
            spans.append(found.span())
    rest = "".join(letter for i, letter in enumerate(text) if not any(start <= i < end for start, end in spans))
    return re.sub("“[^”]*”|F1|R²", "", rest)


# The task and the test


@claim(r"from {N} other column")
def _(facts, count):
    return value(count) == len(facts.problem.features)


@claim(r"We know the answer for {N} rows")
def _(facts, count):
    return value(count) == len(facts.problem.y)


@claim(r"(?:it is|,| and) {Q} for {N}")
def _(facts, label, count):
    return value(count) == (facts.problem.y.astype(str) == label).sum()


@claim(r"The average is {N}, and the middle half runs from {N} to {N}")
def _(facts, *said):
    return all(map(is_written, said, facts.problem.y.describe()[["mean", "25%", "75%"]]))


@claim(r"There were {N} rounds|We went back to {N} points")
def _(facts, *counts):
    return value(counts[0] or counts[1]) == facts.made.fold.nunique()


@claim(r"(trained|tested) on {N}(?: (?:to|or) {N})? (?:row|other)")
def _(facts, side, least, most):
    sizes = [len(pair[side == "tested"]) for pair in facts.result.splits]
    return (value(least), value(most or least)) == (min(sizes), max(sizes))


@claim(r"In all, {N} of the {N} rows were tested")
def _(facts, tested, rows):
    return value(tested) == facts.made.row.nunique() < value(rows) == len(facts.problem.y)


@claim(r"Every row was tested (once|twice|at least once)")
def _(facts, times):
    counts = facts.made.row.value_counts()
    return len(counts) == len(facts.problem.y) and (counts == {"once": 1, "twice": 2}.get(times, counts)).all()


@claim(r"The technique: (.*)\.")
def _(facts, name):
    return name == facts.result.splits.name


@claim(r"the next {N} (?:rows|steps)")
def _(facts, rows):
    return value(rows) == facts.result.splits.horizon


# The score


@claim(r"gets about {N} in {N} [^(]* right \({N} to {N}\)")
def _(facts, right, base, *ends):
    figures = [facts.right.mean(), *facts.score.interval]
    return all(map(is_written, [right, *ends], value(base) * np.array(figures)))


@claim(r"in {N} [^(]* right .*(?:always )?answering [^.]* gets {N}")
def _(facts, base, theirs):
    return is_written(theirs, value(base) * facts.bar)


@claim(
    r"(?:has|with) ([\w² ]+?) {N} \((?:{N} to {N}|at least {N}, with no upper limit|at most {N}, with no lower limit)\)"
)
def _(facts, name, estimate, low, high, least, most):
    score = facts.named(name)
    return is_written(estimate, score.estimate) and _are_ends(score, low or least, high or most)


def _are_ends(score, *ends):
    return all(is_written(said, end) if said else np.isinf(end) for said, end in zip(ends, score.interval, strict=True))


@claim(r"(?:;|, and) (always answering {Q}|always predicting the class shares|answering)[^.;]* has {N}")
def _(facts, how, label, theirs):
    """The score is that of the rule which the words describe."""
    made, y = facts.made, facts.problem.y
    if facts.metric.needs == "probabilities":
        shares = [y.iloc[train].value_counts(normalize=True) for train, _ in facts.result.splits]
        chances = pd.DataFrame(shares).reindex(columns=facts.problem.classes).fillna(0).to_numpy()[made.fold]
        exact = facts.metric.sklearn_function(made.actual, chances, labels=facts.problem.classes)
        return "class shares" in how and is_written(theirs, exact)
    answered = facts.problem.classes[facts.result.run("baseline").scored.predicted]
    return (label is None or set(answered.astype(str)) == {label}) and is_written(theirs, facts.bar)


@claim(r"is (typically )?off by {N}(?: on average)? (?:on|over) ")
def _(facts, typically, size):
    return is_written(size, facts.error("rmse" if typically else "mae"))


@claim(r"(?:rows|steps|site|group|”) \((?:{N} to {N}|at least {N}, with no upper limit)\)(?:, with R² {N})?")
def _(facts, low, high, least, r2):
    explained = not r2 or is_written(r2, metrics.r2_score(facts.made.actual, facts.made.predicted))
    return explained and _are_ends(facts.score, low or least, high)


@claim(r"(typically )?off by .* is off by {N}")
def _(facts, typically, size):
    return is_written(size, facts.error("rmse" if typically else "mae", facts.result.baseline(facts.metric)))


@claim(r"is no better than the baseline|is not clearly better than (?:guessing|the baseline: it)")
def _(facts):
    return not facts.beats


@claim(r"does worse than the baseline")
def _(facts):
    return all(facts.metric.sign * (end - facts.bar) < 0 for end in facts.score.interval)


@claim(r"^(?![^:]*(?:better|worse) than)[^:]*; [^;]*(?:gets|has|is off by) {N}\.$")
def _(facts, _):
    """A verdict without a reservation."""
    return facts.beats and facts.metric.sign * (facts.score.estimate - facts.bar) > 0


@claim(r"but its ([\w ]+) is {N}, against the baseline's {N}")
def _(facts, name, ours, theirs):
    score = facts.named(name)
    return is_written(ours, score.estimate) and is_written(
        theirs, facts.result.score("baseline", score.metric).estimate
    )


@claim(r"Of {WHOLE} that (?:are|is) {Q}, it catches {PART}")
def _(facts, whole, label, part):
    return is_share(whole, part, facts.rows_of(label), facts.right)


@claim(r"Of {WHOLE} that (?:are|is) {Q}, it mistakes {PART} for")
def _(facts, whole, label, part):
    return is_share(whole, part, facts.rows_of(label), ~facts.right)


@claim(r"Of {WHOLE} that it calls {Q}, it gets {PART} right")
def _(facts, whole, label, part):
    return is_share(whole, part, facts.rows_of(label, "predicted"), facts.right)


@claim(r"Of {WHOLE}, it gets {PART} right, and the baseline gets {PART}")
def _(facts, whole, ours, theirs):
    baseline = facts.result.run("baseline").scored
    right = pd.Series(baseline.actual == baseline.predicted)
    return is_share(whole, ours, facts.made, facts.right) and is_share(whole, theirs, facts.made, right)


@claim(r"Those are {N} of the {N} classes tested")
def _(facts, _, classes):
    return value(classes) == facts.made.actual.nunique()


@claim(r"It never answered {Q}")
def _(facts, label):
    return facts.rows_of(label, "predicted").empty


@claim(r"On average it misses {Q} by {N}\. The baseline misses by {N}")
def _(facts, _, ours, theirs):
    rival = facts.result.baseline(facts.metric)
    return is_written(ours, facts.error("mae")) and is_written(theirs, facts.error("mae", rival))


@claim(r"Half of its answers are within {N} of the truth, and 90% within {N}")
def _(facts, *sizes):
    errors = np.sort(facts.errors.abs())
    return all(map(is_written, sizes, errors[np.ceil(np.array([0.5, 0.9]) * len(errors) - 1e-9).astype(int) - 1]))


@claim(r"the best of {N} simple forecasts")
def _(facts, count):
    return value(count) == len(facts.result.models) - len(facts.result.contenders)


@claim(r"^[^.]* = {N}\. (.*)")
def _(facts, estimate, about):
    return is_written(estimate, facts.score.estimate) and about == facts.metric.about


# How sure


@claim(r"is likely to be (?:between {N} and {N}|at least {N}|at most {N})")
def _(facts, low, high, least, most):
    return _are_ends(facts.score, low or least, high or most)


@claim(r"We measured {N}, but.* 95% interval.* 95 times in 100")
def _(facts, estimate):
    return is_written(estimate, facts.score.estimate)


@claim(r"It rests on {N} tested rows?(?:, of which {N} (?:is|are) {Q})?")
def _(facts, rows, cases, label):
    every_row_counts = facts.metric.key not in ("recall", "precision") or facts.problem.positive is None
    of_class = cases is None or value(cases) == facts.rows_of(label).row.nunique()
    return every_row_counts and of_class and value(rows) == facts.made.row.nunique()


@claim(r"It rests on {N} rows?: those of the {N} tested rows that (are|it called) {Q}")
def _(facts, rows, tested, verb, label):
    counted = facts.rows_of(label, {"recall": "actual", "precision": "predicted"}[facts.metric.key]).row.nunique()
    return (value(rows), value(tested), verb == "are") == (
        counted,
        facts.made.row.nunique(),
        facts.metric.key == "recall",
    )


@claim(r"come from {N} (?:group|area)")
def _(facts, groups):
    return value(groups) == facts.problem.groups[facts.made.row].nunique()


@claim(r"Single folds scored from {N} to {N}")
def _(facts, *ends):
    return all(map(is_written, ends, (np.nanmin(facts.score.folds), np.nanmax(facts.score.folds))))


@claim(r"the baseline \({N}\)")
def _(facts, bar):
    return is_written(bar, facts.bar)


@claim(r"(The range is wide, .*)?lead over .* is more than luck")
def _(facts, overlaps):
    return facts.beats and bool(overlaps) != (facts.leads > 0).all()


@claim(r"The whole range is (better|worse)")
def _(facts, side):
    return not facts.beats and (facts.leads > 0 if side == "better" else facts.leads < 0).all()


@claim(r"These rows do not show that it is better")
def _(facts):
    return not facts.beats and not (facts.leads > 0).all()


@claim(r"so we also look at ([\w ]+)\. There it has {N} \({N} to {N}\), not clearly better than the baseline's {N}")
def _(facts, name, estimate, low, high, theirs):
    score = facts.named(name)
    bar = facts.result.score("baseline", score.metric).estimate
    figures = all(map(is_written, (estimate, low, high, theirs), (score.estimate, *score.interval, bar)))
    return figures and not beats_baseline(facts.result, facts.model, score.metric)


# Over time


@claim(r"closer than [^.]* in (none|\d+) of the {N} periods")
def _(facts, wins, periods):
    theirs = facts.result.predictions_of(facts.result.baseline("mae"))
    leads = ((theirs.predicted - theirs.actual).abs() - facts.errors.abs()).groupby(theirs.fold).mean()
    return (wins, value(periods)) == (str((leads > 0).sum() or "none"), len(leads))


@claim(r"Its average miss ran from {N} \(.*\) to {N} \(.*\)")
def _(facts, *ends):
    return all(map(is_written, ends, facts.errors.abs().groupby(facts.made.fold).mean().agg(["min", "max"])))


@claim(r"missed by {N} in the first half of a period, and by {N} in the second")
def _(facts, *halves):
    times = facts.problem.time[facts.made.row].reset_index(drop=True)
    steps = times.groupby(facts.made.fold).rank(method="dense")
    return all(map(is_written, halves, facts.errors.abs().groupby(steps > steps.max() // 2).mean()))


# Mistakes


@claim(r"It does (worst on .*|alike on every class): of {WHOLE}, it gets {PART} wrong")
def _(facts, where, whole, part):
    worst = facts.caught.index[facts.caught == facts.caught.min()]
    named = set(re.findall(PIECES["Q"], where)) or set(facts.problem.classes.astype(str))
    return named == set(worst) and is_share(whole, part, pd.concat(map(facts.rows_of, worst)), ~facts.right)


@claim(r"(only kind of|Its commonest|One of its commonest) mistakes? is to take {Q} for {Q}(?:: {N} of its {N})?")
def _(facts, kind, actual, said, count, total):
    counts = facts.made[~facts.right][["actual", "predicted"]].astype(str).value_counts()
    if count is None:
        return counts.index.tolist() == [(actual, said)]
    is_tied = (counts == counts.max()).sum() > 1
    return value(count) == counts[actual, said] == counts.max() and (value(total), "One" in kind) == (
        counts.sum(),
        is_tied,
    )


@claim(r"It made no mistake on the {N} row")
def _(facts, rows):
    return facts.right.all() and value(rows) == facts.made.row.nunique()


@claim(r"is (below|from|above) {N}(?: to {N})?: by {N} on average, against {N} elsewhere")
def _(facts, third, first, second, there, elsewhere):
    thirds, edges = _thirds(facts)
    misses, said = facts.errors.abs(), [each for each in (first, second) if each]
    figures = [*edges[third == "above" :][: len(said)], misses[thirds == third].mean(), misses[thirds != third].mean()]
    return misses.groupby(thirds).mean().idxmax() == third and all(map(is_written, [*said, there, elsewhere], figures))


def _thirds(facts):
    low, high = facts.made.actual.quantile([1 / 3, 2 / 3])
    return np.select([facts.made.actual < low, facts.made.actual > high], ["below", "above"], "from"), [low, high]


@claim(r"Of {WHOLE} there, it guesses too (low|high) for {PART}")
def _(facts, whole, side, part):
    thirds = _thirds(facts)[0]
    there = facts.made[thirds == facts.errors.abs().groupby(thirds).mean().idxmax()]
    return is_share(whole, part, there, facts.errors < 0 if side == "low" else facts.errors > 0)


@claim(r"It misses by {N} on average, and not clearly more")
def _(facts, size):
    return is_written(size, facts.error("mae"))


# The cut-off, the weak spot, the columns and the cautions


@claim(r"Act when .* is {N} or more")
def _(facts, threshold):
    return is_written(threshold, facts.subject.decision.threshold)


@claim(r"In every {N} cases you act on {N}, catch {N} of the {N} that are {Q}, and raise {N} false")
def _(facts, cases, acted, caught, events, label, alarms):
    is_event = facts.made.actual.astype(str) == label
    counts = map(facts.per_cases, (facts.flagged & is_event, is_event, facts.flagged & ~is_event))
    adds_up = value(acted) == value(caught) + value(alarms) and value(cases) == facts.subject.decision.cases
    return adds_up and list(counts) == list(map(value, (caught, events, alarms)))


@claim(r"a miss at {N} and a false alarm at 1, that costs {N}, against {N} for acting on everyone and {N} for")
def _(facts, price, *costs):
    return [_cost(facts, flagged, value(price)) for flagged in (facts.flagged, np.True_, np.False_)] == [
        *map(value, costs)
    ]


def _cost(facts, flagged, price):
    is_event = facts.made.actual == facts.problem.positive
    return facts.per_cases(price * (is_event & ~flagged) + (flagged & ~is_event))


@claim(r"as earlier steps do, catches {N} with {N} false alarms?(?:, and costs {N})?")
def _(facts, caught, alarms, cost):
    flagged = facts.made.predicted == facts.problem.positive
    counts = [facts.per_cases(flagged & right) for right in (facts.right, ~facts.right)]
    costed = cost is None or value(cost) == _cost(facts, flagged, facts.subject.decision.miss_cost)
    return costed and counts == [value(caught), value(alarms)]


@claim(r"scaled up from the {N} rows? tested")
def _(facts, rows):
    return value(rows) == facts.made.row.nunique()


@claim(r"The cut-off is 1 / \(1 \+ {N}\)")
def _(facts, price):
    return facts.subject.decision.threshold == 1 / (1 + value(price))


@claim(r"here {Q} is (.*), it catches {N} of the {N} that are {Q} \({N}\), against {N} overall")
def _(facts, column, values, caught, events, label, share, overall):
    of_class = facts.rows_of(label)
    there = of_class[_has_values(facts, column, values)[of_class.index]]
    hit_rate = facts.flagged[there.index].mean()
    rounding = 1e-9 if len(there) == there.row.nunique() else len(re.split(", | or ", values))  # rows tested again
    counts = abs(value(caught) - hit_rate * value(events)) < rounding and value(events) == there.row.nunique()
    shares = is_written(share, value(caught) / value(events)) and is_written(
        overall, facts.flagged[of_class.index].mean()
    )
    return counts and shares and value(share) < value(overall)


@claim(r"here {Q} is (.*), its (accuracy|average miss) is {N} on {N} rows, against {N} overall")
def _(facts, column, values, name, score, rows, overall):
    there, each = _has_values(facts, column, values), facts.right if name == "accuracy" else facts.errors.abs()
    is_worse = (value(score) < value(overall)) == (name == "accuracy")
    figures = is_written(score, each[there].mean()) and is_written(overall, each.mean())
    return figures and is_worse and value(rows) == facts.made.row[there].nunique()


def _has_values(facts, column, values):
    cells = facts.problem.table.frame[column][facts.made.row].reset_index(drop=True)
    found = cells.isna() & ("missing" in values) | cells.isin(re.findall(PIECES["Q"], values))
    if cells.dtype.kind in "if":
        for low, high in re.findall(r"(-?[\d.]+)(?: to (-?[\d.]+))?", values):
            found |= cells.map(lambda cell: float(f"{cell:.4g}")).between(float(low), float(high or low))
    return found


@claim(r"It leans most on {Q}: with that scrambled, [^.]* is {N}( points)? worse")
def _(facts, column, loss, points):
    losses = facts.subject.importance.table.set_index("column").loss
    return losses[column] == losses.max() and is_written(loss, losses.max() * (100 if points else 1))


@claim(r"(?:is|are) {N} things? to keep in mind(?:, and {N} that)?")
def _(facts, open_points, handled):
    shown = [finding.severity == "handled" for finding in facts.subject.findings if finding.matters]
    return (value(open_points), value(handled or "0")) == (shown.count(False), shown.count(True))
