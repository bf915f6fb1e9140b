"""Each column's role: what the user chose, and a guess for the rest."""

from dataclasses import dataclass
from typing import Literal

from rocviz.core.arrays import Bools
from rocviz.core.errors import InputError
from rocviz.core.lazy import lazy
from rocviz.inputs.cells import listed, quoted, tidy
from rocviz.inputs.evidence import Strength, judged_rows
from rocviz.inputs.labels import Labels
from rocviz.inputs.questions import Question
from rocviz.inputs.reading import Column, Table
from rocviz.inputs.roles import columns as kinds
from rocviz.inputs.roles import vocabulary as words
from rocviz.inputs.roles.candidates import not_features, not_models, scores_or_features
from rocviz.inputs.roles.classifiers import is_classifier_table
from rocviz.inputs.roles.clusters import guess_cluster
from rocviz.inputs.roles.feature_kinds import FeatureKind
from rocviz.inputs.roles.label_column import ask_about_codes, label_candidates, labels_in
from rocviz.inputs.roles.long_tables import (
    guess_id_column,
    guess_model_column,
    model_levels,
    with_tuning_columns,
)
from rocviz.inputs.roles.predictions import is_named_as_prediction
from rocviz.inputs.roles.splits import is_split_column
from rocviz.inputs.roles.vocabulary import squeezed

Kind = Literal["scores", "classifiers", "features"]


@dataclass(frozen=True)
class Choices:
    """What the user has said. None leaves it to a guess, and an empty name means "none"."""

    kind: Kind | None = None
    label: str | None = None
    positive: str | None = None
    scores: tuple[str, ...] | None = None
    features: tuple[str, ...] | None = None
    feature_kinds: tuple[tuple[str, FeatureKind], ...] = ()
    lower_is_positive: tuple[str, ...] = ()
    weights: str | None = None
    model_column: str | None = None
    id_column: str | None = None
    split_column: str | None = None
    cluster: str | None = None
    costs: tuple[str, ...] = ()
    missing_labels: tuple[str, ...] | None = None
    missing_scores: tuple[str, ...] | None = None


class Roles:
    """Each role is worked out on first use, and raises a `Question` where a guess would be rash."""

    def __init__(self, table: Table, choices: Choices) -> None:
        self.table, self.choices = table.unpacked, choices

    @property
    def lists_classifiers(self) -> bool:
        if self.choices.kind:
            return self.choices.kind == "classifiers"
        return is_classifier_table(self.table) and not (self.choices.label or self.choices.scores)

    @lazy
    def kind(self) -> Kind:
        if self.choices.kind:
            return self.choices.kind
        if self.lists_classifiers:
            return "classifiers"
        columns = [column for column in self.table.columns if not kinds.is_fold(column)]
        if self._label_candidates:
            columns = [column for column in columns if column is not self._label_candidates[0]]
        reasons = not_features(columns)
        usable = [c for c in columns if c.name not in reasons and not is_split_column(c)]
        if kind := scores_or_features(usable):
            return kind
        if self._has_leading_model(usable):
            return "scores"
        raise Question(
            "kind",
            "Besides the label, does the file hold scores to compare, or features to train on?",
            ["scores", "features"],
        )

    def _has_leading_model(self, columns: list[Column]) -> bool:
        """Whether a probability does at least as well as the features that it was made from."""
        sure = [c for c in columns if kinds.is_named_as_score(c) and kinds.is_probability(c)]
        if not sure or not self._label_candidates:
            return False
        if any(map(is_named_as_prediction, columns)):
            return True
        codes = self._label_candidates[0].levels.codes
        rows = judged_rows(codes == 0, codes < 0)
        numeric = filter(kinds.is_numeric, columns)
        z = {c: abs(Strength.of(c.take(rows).values, codes[rows] == 0).z) for c in numeric}
        return max(z, key=z.__getitem__) in sure

    @lazy
    def label(self) -> Column:
        if self.choices.label is not None:
            return self.table[self.choices.label]
        candidates = self._label_candidates
        if len(candidates) == 1:
            return candidates[0]
        if len(self.table.columns) == 1:
            raise InputError(
                f"The table has only one column, {listed(self.table.names)}. It needs a label and "
                "scores, separated by commas, semicolons or tabs."
            )
        names = [column.name for column in candidates] or self.table.names
        found = "It could be any of" if candidates else "None stands out among"
        raise Question("label", f"{found} {listed(names)}. Which column is the label?", names)

    @lazy
    def labels(self) -> Labels:
        if self.choices.missing_labels is None:
            ask_about_codes(self.label, self.choices.positive)
        return labels_in(self.label, self.choices.positive, self.choices.missing_labels or ())

    @lazy
    def judged(self) -> tuple[Table, Bools]:
        """Enough labelled rows to judge the columns by, and which of them are positive."""
        rows = judged_rows(self.labels.is_positive, self.labels.missing)
        return self.table.take(rows), self.labels.is_positive[rows]

    @lazy
    def costs(self) -> dict[str, Column]:
        return {name: self.table[name] for name in self.choices.costs}

    @lazy
    def cluster(self) -> Column | None:
        if self.choices.cluster is not None:
            return self._chosen(self.choices.cluster)
        parts = self.model_columns
        models = len(model_levels(parts).values) if parts else 1
        return guess_cluster(self._other_than(self.label, *parts), self.label, models)

    @lazy
    def weights(self) -> Column | None:
        if self.choices.weights is not None:
            return self._chosen(self.choices.weights)
        return next((c for c in self._unclaimed if squeezed(c.name) in words.WEIGHT_NAMES), None)

    @lazy
    def split_column(self) -> Column | None:
        if self.choices.split_column is not None:
            return self._chosen(self.choices.split_column)
        return next(filter(is_split_column, self._other_than(self.label)), None)

    @lazy
    def model_column(self) -> Column | None:
        if self.choices.model_column is not None:
            return self._chosen(self.choices.model_column)
        return guess_model_column(self._other_than(self.label, self.split_column), self.label)

    @lazy
    def model_columns(self) -> list[Column]:
        """In a long table, the model column and the tuning values that split its models further."""
        if self.model_column is None:
            return []
        others = self._other_than(self.label, self.split_column, self.model_column)
        return with_tuning_columns(self.model_column, others, self.label)

    @lazy
    def id_column(self) -> Column | None:
        """What pairs the rows of a long table."""
        if self.model_column is None:
            return None
        if self.choices.id_column is not None:
            return self._chosen(self.choices.id_column)
        columns = self._other_than(self.label, self.split_column, *self.model_columns)
        return guess_id_column(columns, model_levels(self.model_columns))

    @lazy
    def free(self) -> list[Column]:
        """The columns that have no role, unless as scores."""
        roles = [self.label, self.weights, self.split_column, self.id_column, self.cluster]
        roles += [*self.model_columns, *self.costs.values()]
        return [column for column in self.table.columns if column not in roles]

    @lazy
    def scores(self) -> tuple[list[Column], dict[str, str]]:
        """The chosen score columns or a first guess, and the reason for skipping each other."""
        free = self.free
        if self.choices.scores is not None:
            # An amount may be both a score and a cost.
            open_to = [*free, *self.costs.values()]
            used, skipped = self._as_chosen(self.choices.scores, open_to, "scores")
            return used, {c.name: skipped[c.name] for c in free if c not in used}
        declared = [self.table.find(name) for name in self.choices.lower_is_positive]
        reasons = not_models(free) | _copies(free, self.label)
        used = [column for column in free if column.name not in reasons or column in declared]
        return used, {c.name: reasons[c.name] for c in free if c not in used}

    @lazy
    def features(self) -> tuple[list[Column], dict[str, str]]:
        """The feature columns, and the reason for leaving out each other one."""
        free = [column for column in self.table.columns if column is not self.label]
        if self.choices.features is not None:
            return self._as_chosen(self.choices.features, free, "features")
        reasons = not_features(free) | _copies(free, self.label)
        reasons |= {
            c.name: "a split, which rocviz makes itself" for c in filter(is_split_column, free)
        }
        return [column for column in free if column.name not in reasons], reasons

    def _chosen(self, name: str) -> Column | None:
        return self.table[name] if name else None

    def _named(self, name: str) -> list[Column]:
        """A vector's name stands for all its elements."""
        start = f"{tidy(name).casefold()}["
        elements = [
            c for c in self.table.columns if c.source and c.name.casefold().startswith(start)
        ]
        return elements or [self.table[name]]

    def _as_chosen(
        self, names: tuple[str, ...], free: list[Column], role: str
    ) -> tuple[list[Column], dict[str, str]]:
        used = list(dict.fromkeys(column for name in names for column in self._named(name)))
        if taken := [column.name for column in used if column not in free]:
            raise InputError(
                f"Column {quoted(taken[0])} has another role, so it cannot be among the {role} "
                "too. Give each column one role."
            )
        return used, {column.name: "not chosen" for column in free if column not in used}

    @lazy
    def _unclaimed(self) -> list[Column]:
        choices = self.choices
        names = [choices.weights, choices.model_column, choices.id_column, choices.split_column]
        names += (*(choices.scores or ()), *choices.costs)
        claimed = {self.table.find(name) for name in names if name}
        return [column for column in self.table.columns if column not in claimed]

    def _other_than(self, *taken: Column | None) -> list[Column]:
        return [column for column in self._unclaimed if column not in taken]

    @lazy
    def _label_candidates(self) -> list[Column]:
        # Chosen scores still show which columns are predictions.
        chosen = [self.table.find(name) for name in self.choices.scores or ()]
        shown = [c for c in self.table.columns if c in self._unclaimed or c in chosen]
        shown = [c for c in shown if c not in chosen or kinds.is_fractional(c)]
        return label_candidates(shown, self.choices.positive)


def _copies(columns: list[Column], *others: Column) -> dict[str, str]:
    """Columns that repeat an earlier one, header and cells."""
    first = {column.header.strip().casefold(): column for column in reversed([*others, *columns])}
    return {
        column.name: f"a copy of {quoted(original.name)}"
        for column in columns
        if (original := first[column.header.strip().casefold()]) is not column
        and original.cells.equals(column.cells)
    }
