"""Every threshold that detection uses, each with its reason."""

# For every measurement

SAMPLE_ROWS = 20_000
"""Enough rows to see a share of 1% of the variation, and few enough to measure quickly."""
MOST_CANDIDATES = 100
"""Columns tried as entities or as leaks, the likeliest first, which bounds the time on a very wide table."""
FALSE_ALARMS = 0.001
"""The chance of a false alarm in one test. A table meets a dozen or more, so about 1 clean table in 100 has one."""
WEAK_EVIDENCE = 0.01
"""The same, for a sign that never decides alone."""
SMALLEST_EFFECT = 0.02
"""A smaller share of the rows, or of the variation, cannot move a score."""
VERY_GOOD = 0.8
"""An R² or correlation that calls for an explanation: of a score, or between the targets of near-copies."""
NEARLY_ALL = 0.9
"""A share that leaves room for dropouts and exceptions. For a leak it counts only with further evidence."""

# Related rows

ALL_BUT_SLIPS = 0.97
"""A share that leaves room only for typing errors and the odd pupil who changed school."""
PLACEHOLDER_SHARE = 0.2
"""One value among many that holds this share of the rows stands for "none" or "not yet"."""

FEWEST_ENTITIES = 5
"""Fewer values are a list of kinds, and would leave too little to train on."""
MANY_VALUES = 13
"""More than the months of a year, and than most lists of kinds."""
EVEN_USE = 1 / 3
"""The effective share of its values that a label uses. Sizes as uneven as an exponential distribution give a half,
whereas a few values of a category or an amount take most of the rows."""
NUMBERS_IN_USE = 0.5
"""The share of the numbers from first to last that are used, when they were handed out in turn."""
CODE_END_SHARE = 0.12
"""The least share of rows in the first and last quarter of those numbers: half of an even spread."""
ROUGHNESS = 0.25
"""Labels differ from the next as much as from any other, which gives 1. A trend over six values gives 0.14."""
ALIKE = 0.1
"""The least correlation between related rows that makes a visible difference to a score."""
VERY_ALIKE = 0.4
"""With no other sign of an entity, its rows must be this alike in most features, or half as alike in groups of
equal size. Few categories are."""
AS_ALIKE = 0.7
"""A person's rows are at least this share as alike as those of one of their visits."""

TIMES_CHANCE = 3
"""Repeats must be this many times the estimate of chance, which correlated columns make rough."""
READING_VALUES = 20
"""Whole numbers with more values than this are measurements, on which distances mean something."""
FEWEST_READINGS = 3
"""In fewer dimensions, chance alone puts many rows next to another, or between two."""
MADE_SHARE = 0.1
"""The share of rows that must look made from others: ten times what `WEAK_EVIDENCE` lets through."""
GAP = 0.5
"""A near-copy is at most this share as far from its original as the next row is."""
CHANGED_CELLS = 1 / 3
"""The share of the information in its filled cells that may change when a record is entered again."""
OFF_THE_LINE = 0.01
"""How far rounding takes an interpolated row from its line, as a share of the line's length."""
STRAY_LINES = 1 / 4
"""Such lines end at every real row about equally often, and by chance at a made row less than this share as often."""

FEWEST_TIMED_ROWS = 15
"""Fewer rows cannot show a trend beyond chance, nor fill forward folds."""
TIMES_KNOWN = 0.7
"""The share of rows that need a time, since forward folds cannot use the others."""
END_SHARE = 0.08
"""The least share of rows in the first and last quarter of a span of time. A bell curve leaves about 7% there, and
ten years of growth from nothing 11%."""
LONGEST_STUDY = 24
"""Few studies see their subjects more often, and two years of monthly figures do. So a shorter count that repeats
is no calendar, and a bare id that is seen less often may number people."""
MOST_TIME_COLUMNS = 4
"""Columns tried as the time, which bounds the cost and the false alarms."""
RUNS_ON = 0.7
"""The correlation between one row and the next that marks a log: half of the variation."""
WINDOWS_OVERLAP = 0.4
"""The same for windows cut from a recording. They usually overlap by half or more, which gives 0.5."""
TARGET_CHANGES = 0.2
"""A value that changes in a smaller share of rows comes in runs."""

FEWEST_PLACED_ROWS = 50
"""Fewer points show no pattern on a map."""
CLUMPED = 1.5
"""Coordinates with no telling name fill this many times fewer cells of a map than smooth measurements would."""
CLUSTERS_INTACT = 0.7
"""Clusters are tight if this share of the points stay in theirs at a quarter of the linking distance."""

# Series through time

PANEL_TIMES = 8
"""An entity seen at fewer times leaves too little history to learn its level and then test several periods."""
PANEL_PRESENCE = 0.5
"""The share of all times at which the typical entity is seen. With less, entities come and go, so new ones matter."""
SERIES_ROWS_PER_TIME = 1.5
"""With fewer rows to a time, there is one series in which some times happen to repeat."""
SERIES_CLASHES = 0.01
"""The share of rows that may repeat a series and a time, as a row entered twice does."""
SERIES_TURNOVER = 1.5
"""The most series, per row at the busiest time. A column with more values tells rows apart only by chance."""

# Leaks, identifiers and frequency tables

LEAK_ROWS = 3_000
"""Arithmetic shows on any rows, so fits and sorts use no more than these."""
MOST_KEYS = 8
"""Dates, or columns that make groups, are tried in pairs with the rest, so only this many."""
CERTAIN = 0.995
"""Agreement with the target that no honest column reaches."""
FAR_AHEAD = 3
"""All the other columns together must make this many times the errors of a leak that has exceptions."""
EXCEPTIONS = 0.05
"""The share of rows that may break a rule, as rows mended by hand do."""
SCATTER = 5
"""Exceptions lie at least this many times further from a rule than noise would put them."""
RIVAL = 0.75
"""Agreement from which a column follows the target closely enough for a second look."""
RIVAL_ERRORS = 4
"""A measurement with this few more errors than another splits the classes about as well."""
LABEL_NOISE = 0.01
"""A number with a smaller share of its variation within the classes is a label, and measures nothing."""
DECISIVE = 10
"""A leak makes this many times fewer errors than its honest rival would: a sensor, or the previous row's target."""
NEG_LOG_P_LABELS, NEG_LOG_P_CUT, NEG_LOG_P_EXCEPTIONS = 5.5, 10, 22
"""The least -log(p) of matching the classes by chance: about 13, 20 and 40 rows of two even classes.
A cut needs more than labels, because a strong predictor can split a few rows exactly."""
FILLED_SHARE = 0.3
"""A column is judged on its filled rows if they are this share of all."""
FILLED_FOR_A_CLASS, MOST_OF_A_CLASS = 0.1, 0.5
"""A column that is filled in for one class only matters once it gives away the first share of that class. With
exceptions, or with zeros for blanks, it takes the second."""
NONE_SHARE = 0.1
"""A value this common may stand for "none", as a refund of 0 does."""
BORDER_SHARE = 0.4
"""Rounding can mix the classes on a border's own value. A larger share of a class is a level of its own."""
VALLEY = 2.5
"""Rows that are this many times sparser at a border than within both classes were not cut by a rule."""
FEW_VALUES = 5
"""Up to this many are a code or a short list, not a scale."""
MOST_BANDS, MOST_LABELS = 30, 1000
"""More values than these are not bands of an amount, nor labels that a sample can judge."""
CURVE_ROWS, ORDER_ROWS = 10, 100
"""Rows that it takes to show an exact line, and to show anything by their order alone."""
CONVERSION_ERROR = 1e-4
"""The share of variation that rounding to three digits leaves of a conversion."""
NO_ERROR = 1e-6
"""The share of variation that a formula leaves when nothing was rounded."""
ROUNDING_SLACK, ROUGHEST_SUM = 4, 0.02
"""A formula may leave this many times the variance of rounding, and never more than this share of all variation."""
WEIGHT_SLACK = 0.03
"""Rounding moves fitted weights by up to this share."""
MOST_TERMS, MOST_AVERAGED, MOST_FORMULAS = 30, 8, 3
"""The items of a long questionnaire, the parts of a weighted mark, and the ways that one total is broken down."""
SPARE_ROWS = 5
"""A formula must hold on this many more rows than it has terms."""
FEWEST_GROUPS = 10
"""With fewer groups, a row's own share in its group's mean is too small to matter or to measure."""
SAME_AVERAGE, MEANS_SPREAD = 0.1, 1.2
"""Group means average to the target's own, within this many standard deviations, and vary at most this many times
as much as the means in the table do."""
MEANS_BY_CHANCE = 1e-6
"""Small, because every column is tried with every way of grouping."""
LONGEST_WINDOW = 30
"""A month of days, in rows."""
WINDOW_GAIN = 100
"""A row's own target must cut the error this many times. Smooth series predict each other well without it."""
TREE_LEAVES = 48
"""Enough for the quick model to follow three columns at once."""
MOST_DOMINANT, SKILL_WITHOUT = 3, 0.5
"""So few columns carry a score if the rest reach less than this share of its skill, and they alone nearly all."""
ID_DIGITS, CODE_DIGITS = 5, 8
"""Distinct whole numbers this long may be an identifier. Amounts with the second length are hardly ever all alike
in length."""
DENSE_REPEATS = 15
"""Whole numbers that never repeat were handed out, if measurements as close together would repeat this often."""
UNRELATED = 0.05
"""An amount shares more of its variation than this with some other column, and an identifier with none."""
REPEATS_IF_NAMED, REPEATS_IF_UNNAMED = 1.5, 5
"""A frequency table repeats no row. Rows that are cases would repeat this often, so none does in under 1% of tables;
a name such as "count" makes up for less."""
COUNTS_SPREAD = 0.7
"""Counts differ between cells by this share of their mean or more. A measurement in a designed experiment does not."""
