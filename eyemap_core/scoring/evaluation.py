"""How a model did on people whom it had not seen, as saved in its bundle."""

from collections.abc import Mapping
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ConfigDict, ValidationError

from ..records import VIEW_TITLES, VIEWS, BundleError, Estimate, Groups, View

FILE_NAME = "evaluation.json"
FUSED = "fused"
ALWAYS_CASE, VIEWING_TIME, QUALITY, AGE_AND_SEX = "always case", "viewing time", "data quality", "age and sex"
CHANCE = 0.5
EXPLORATORY_BELOW = 50


class _Record(BaseModel):
    model_config = ConfigDict(frozen=True, ser_json_inf_nan="strings")


class StreamName(_Record):
    """One classifier on one view. A weight of zero means kept beside the fusion."""

    view: View
    classifier: str
    weight: float = 0.0

    @property
    def key(self) -> str:
        return f"{self.view}: {self.classifier}"

    @property
    def title(self) -> str:
        return f"{VIEW_TITLES[self.view]}: {self.classifier}"


class Person(_Record):
    id: str
    is_case: bool
    age: float | None = None
    sex: str = ""
    site: str = ""


class ClassResult(_Record):
    """Precision, recall and F1 with one group taken as the positive class."""

    precision: Estimate
    recall: Estimate
    f1: Estimate


class CalibrationBin(_Record):
    """People given a similar probability, and the share of them who are cases if the groups were equal in size."""

    predicted: float
    observed: Estimate
    n: int


class Subgroup(_Record):
    """A figure is None when the subgroup has too few people for it."""

    factor: str
    level: str
    n_controls: int
    n_cases: int
    auc: Estimate | None
    sensitivity: Estimate | None
    specificity: Estimate | None


class Result(_Record):
    """The out-of-fold figures of one stream, of the fusion or of a baseline.

    AUC, its curve and the Brier score are means over the repeats. Each person then gets one decision, from their
    mean probability; `confusion` counts those, by true group and then by decision, controls first.
    """

    title: str
    probabilities: tuple[float, ...]
    auc: Estimate
    brier: Estimate
    accuracy: Estimate
    control: ClassResult
    case: ClassResult
    confusion: tuple[tuple[int, int], tuple[int, int]]
    roc: tuple[tuple[float, float], ...]
    calibration: tuple[CalibrationBin, ...]
    subgroups: tuple[Subgroup, ...]

    @property
    def sensitivity(self) -> Estimate:
        return self.case.recall

    @property
    def specificity(self) -> Estimate:
        return self.control.recall


class Comparison(_Record):
    """The fusion's AUC minus that of `other`, on the same people and folds."""

    other: Result
    gain: Estimate


class Curve(_Record):
    """How training went: by epoch for a network, by the number of training people otherwise."""

    axis: Literal["epoch", "training people"]
    steps: tuple[float, ...]
    train_loss: tuple[float, ...] = ()
    validation_loss: tuple[float, ...] = ()
    train_accuracy: tuple[float, ...] = ()
    validation_accuracy: tuple[float, ...] = ()


class Search(_Record):
    """A tuning run: the parameters of each trial, the value of `metric` that it reached, and what mattered."""

    method: str
    metric: str
    trials: tuple[dict[str, float | str], ...]
    values: tuple[float, ...]
    importance: dict[str, float] = {}

    @property
    def parameters(self) -> list[str]:
        """The most important first."""
        names = dict.fromkeys(name for trial in self.trials for name in trial)
        return sorted(names, key=lambda name: -self.importance.get(name, 0))


class Permutation(_Record):
    """The AUCs of whole cross-validations run again with shuffled labels."""

    aucs: tuple[float, ...]

    def p_value(self, auc: float) -> float:
        return (1 + sum(each >= auc for each in self.aucs)) / (1 + len(self.aucs))


class Evaluation(_Record):
    """`results` is by stream key, and FUSED. Every result's probabilities are in the order of `people`.

    `overridden` holds the confounds that a researcher chose to train through. Ids appear only in `people`.
    """

    groups: Groups
    simulated: bool
    scheme: str
    people: tuple[Person, ...]
    streams: tuple[StreamName, ...]
    results: dict[str, Result]
    best_stream: Comparison
    baselines: dict[str, Comparison]
    findings: tuple[str, ...] = ()
    overridden: tuple[str, ...] = ()
    n_left_out: int = 0
    curves: dict[str, Curve] = {}
    searches: dict[str, Search] = {}
    permutation: Permutation | None = None

    @property
    def fused(self) -> Result:
        return self.results[FUSED]

    @property
    def fused_keys(self) -> list[str]:
        """The fusion, then the streams that make it up."""
        return [FUSED, *(stream.key for stream in self.streams if stream.weight)]

    @property
    def fitted_baselines(self) -> list[Comparison]:
        """All but calling everyone a case, whose figures are certain and whose AUC is chance."""
        return [each for key, each in self.baselines.items() if key != ALWAYS_CASE]

    @property
    def n_cases(self) -> int:
        return sum(person.is_case for person in self.people)

    @property
    def n_controls(self) -> int:
        return len(self.people) - self.n_cases

    @property
    def bar_to_activation(self) -> str:
        """Why this model may not score patients, or nothing."""
        auc = self.fused.auc
        if self.overridden:
            return f"It was trained although the audit found a confound. {self.overridden[0]}"
        if auc.low <= CHANCE:
            return (
                f"It may be no better than chance: the 95% interval of its AUC, {auc.low:.2f} to {auc.high:.2f}, "
                f"does not lie above {CHANCE}. Train again with more people."
            )
        return ""

    @property
    def best_by_view(self) -> list[StreamName]:
        """The classifier with the highest F1 on each view."""
        on_view = ([stream for stream in self.streams if stream.view == view] for view in VIEWS)
        return [max(each, key=lambda stream: self.results[stream.key].case.f1.value) for each in on_view if each]

    def renamed(self, names: Mapping[str, str]) -> "Evaluation":
        people = tuple(person.model_copy(update={"id": names[person.id]}) for person in self.people)
        return self.model_copy(update={"people": people})

    def cell(self, key: str, is_case: bool, called_case: bool) -> list[tuple[Person, float]]:
        """The people in one cell of a confusion matrix with their probabilities, the most confident first."""
        pairs = zip(self.people, self.results[key].probabilities, strict=True)
        found = [(person, p) for person, p in pairs if (person.is_case, p > CHANCE) == (is_case, called_case)]
        return sorted(found, key=lambda pair: -abs(pair[1] - CHANCE))


def save_evaluation(evaluation: Evaluation, folder: Path) -> None:
    (folder / FILE_NAME).write_text(evaluation.model_dump_json(), encoding="utf-8")


def load_evaluation(folder: Path) -> Evaluation:
    try:
        return Evaluation.model_validate_json((folder / FILE_NAME).read_bytes())
    except (OSError, ValidationError) as error:
        raise BundleError(
            f"{folder.name}: {FILE_NAME} is missing or damaged. Copy the whole model again, or train it again."
        ) from error
