"""A catalogue entry: all that is known about one kind of model."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from pkgutil import resolve_name
from typing import Any

from cvcore.errors import InputError, cause_of
from cvcore.models.preprocessing import Preprocessing
from cvcore.problem import Problem, Task
from cvcore.settings import Setting
from cvcore.words import lower_first

POWERS = (0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1.0, 3.0, 10.0, 30.0, 100.0, 300.0, 1000.0)
DEPTH = Setting("Depth", None, "The most questions in a row.", (*range(1, 11), 12, 15, 20, None))
TREES = Setting("Trees", 100, "More trees take longer.", (10, 25, 50, 100, 200, 500))
CLASS_WEIGHT = Setting(
    "Class weights", None, "Balanced makes a rare class count as much.", (None, "balanced"), unset="none"
)

Members = Mapping[str, tuple[str, Mapping[str, Any]]]
"""By name, catalogue keys with their parameters."""


@dataclass(frozen=True)
class Family:
    title: str
    about: str
    classifier: type | str | None = None
    """The class, or "package:Class" for one that is imported only when it is wanted."""
    regressor: type | str | None = None
    preprocessing: Preprocessing | None = field(default_factory=Preprocessing)
    """None for a model that ignores the features."""
    settings: Mapping[str, Setting] = field(default_factory=dict)
    """By the estimator's parameter names. `settings_for` has the defaults that a given problem gets."""
    search: Mapping[str, tuple[Any, ...]] = field(default_factory=dict)
    """Values worth trying, each from the simplest model to the most flexible."""
    simpler: Mapping[str, Any] = field(default_factory=dict)
    """Settings that hold it back, to suggest when it overfits."""
    memorises: bool = False
    """Whether it fits its training rows closely by design, and is none the worse for it."""
    presets: Callable[[Problem], dict[str, Any]] = lambda problem: {}
    """Where we depart from the estimator's defaults."""
    native_categories: Callable[[list[int]], dict[str, Any]] = lambda positions: {}
    """The parameters that tell the estimator that the columns at these positions are categories."""
    more_parameters: tuple[str, ...] = ()
    """Parameters that may be set although the estimator does not list them."""
    numbered_classes: bool = False
    """Whether its classifier takes only the labels 0, 1, 2 and so on."""
    least_rows: Callable[[Mapping[str, Any]], Any] = lambda params: 1
    """The smallest training set that it can answer from, with these parameters."""
    unit_free: Callable[[dict[str, Any]], dict[str, Any] | None] = lambda params: None
    """For a regressor whose parameters are in the target's units: those to use on a standardised target, if any."""
    seconds: Callable[[int, int], float] = lambda rows, cells: 1e-3 + 5e-8 * cells
    """One fit, to within a factor of ten or so. It only sizes tasks: the estimate that users see is measured."""
    members: Callable[[Problem], Members] | None = None
    """For a blend, the models that it averages."""
    extrapolates: bool = False
    """Whether its regressor carries a trend on past the training rows. If not, a forecast adds one to it."""
    forward_only: bool = False
    """Whether it means anything only when it is tested on later rows."""
    takes_article: bool = False
    """Whether a sentence calls it "the random forest", and not just "ridge regression"."""
    remedy: str = ""
    """What to do if its package cannot be imported."""

    @property
    def in_sentence(self) -> str:
        return lower_first(self.title)

    def suits(self, task: Task) -> bool:
        return self._estimator(task) is not None

    def estimator_class(self, task: Task) -> type:
        """Return the class for a task that this family suits. Raises InputError if it cannot be imported."""
        kind = self._estimator(task)
        assert kind is not None
        try:
            return resolve_name(kind) if isinstance(kind, str) else kind
        except Exception as error:  # a package that lacks a system library fails in its own way
            if isinstance(error, ModuleNotFoundError) and error.name == str(kind).partition(":")[0]:
                raise InputError(f"{self.title} is not installed. {self.remedy}") from error
            raise InputError(f"{self.title} cannot be loaded ({cause_of(error)}). {self.remedy}") from error

    def unavailable(self, task: Task) -> str:
        """Return why it cannot be used on this computer, with the remedy, or "" if it can."""
        try:
            self.estimator_class(task)
        except InputError as error:
            return str(error)
        return ""

    def settings_for(self, problem: Problem) -> dict[str, Setting]:
        """Return the settings on offer, each with the default that this problem gets."""
        presets = self.presets(problem)
        own = {name: replace(each, default=presets.get(name, each.default)) for name, each in self.settings.items()}
        classifies = problem.task == "classification" and self.suits(problem.task) and not self.members
        weighs = classifies and hasattr(self.estimator_class(problem.task)(), "class_weight")
        return own | ({"class_weight": CLASS_WEIGHT} if weighs else {})

    def _estimator(self, task: Task) -> type | str | None:
        return self.classifier if task == "classification" else self.regressor
