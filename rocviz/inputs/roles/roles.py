"""Each column's role: what the user chose, and a guess for the rest."""

from dataclasses import dataclass
from typing import Literal

from rocviz.core.errors import InputError
from rocviz.core.lazy import lazy
from rocviz.inputs.cells import listed, quoted
from rocviz.inputs.labels import Labels
from rocviz.inputs.questions import Question
from rocviz.inputs.reading import Column, Table
from rocviz.inputs.roles import columns as kinds
from rocviz.inputs.roles import vocabulary as words
from rocviz.inputs.roles.candidates import not_features, not_models, scores_or_features
from rocviz.inputs.roles.classifiers import is_classifier_table
from rocviz.inputs.roles.feature_kinds import FeatureKind
from rocviz.inputs.roles.label_column import label_candidates, labels_in
from rocviz.inputs.roles.long_tables import guess_id_column, guess_model_column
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


class Roles:
    """Each role is worked out on first use, and raises a `Question` where a guess would be rash."""

    def __init__(self, table: Table, choices: Choices) -> None:
        self.table, self.choices = table, choices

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
        raise Question(
            "kind",
            "Besides the label, does the file hold scores to compare, or features to train on?",
            ["scores", "features"],
        )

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
        return labels_in(self.label, self.choices.positive)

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
    def id_column(self) -> Column | None:
        """What pairs the rows of a long table."""
        if self.model_column is None:
            return None
        if self.choices.id_column is not None:
            return self._chosen(self.choices.id_column)
        columns = self._other_than(self.label, self.split_column, self.model_column)
        return guess_id_column(columns, self.model_column)

    @lazy
    def scores(self) -> tuple[list[Column], dict[str, str]]:
        """The score columns, and the reason for skipping each column that has no role."""
        roles = (self.label, self.weights, self.split_column, self.model_column, self.id_column)
        free = [column for column in self.table.columns if column not in roles]
        if self.choices.scores is not None:
            return self._as_chosen(self.choices.scores, free, "scores")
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

    def _as_chosen(
        self, names: tuple[str, ...], free: list[Column], role: str
    ) -> tuple[list[Column], dict[str, str]]:
        used = list(dict.fromkeys(self.table[name] for name in names))
        if taken := [column.name for column in used if column not in free]:
            raise InputError(
                f"Column {quoted(taken[0])} has another role, so it cannot be among the {role} "
                "too. Give each column one role."
            )
        return used, {column.name: "not chosen" for column in free if column not in used}

    @lazy
    def _unclaimed(self) -> list[Column]:
        choices = self.choices
        names = (choices.weights, choices.model_column, choices.id_column, choices.split_column)
        claimed = {self.table.find(name) for name in (*names, *(choices.scores or ())) if name}
        return [column for column in self.table.columns if column not in claimed]

    def _other_than(self, *taken: Column | None) -> list[Column]:
        return [column for column in self._unclaimed if column not in taken]

    @lazy
    def _label_candidates(self) -> list[Column]:
        best = label_candidates(self._unclaimed)
        copies = _copies(best)
        return [column for column in best if column.name not in copies]


def _copies(columns: list[Column], *others: Column) -> dict[str, str]:
    """Columns that repeat an earlier one, header and cells."""
    first = {column.header.strip().casefold(): column for column in reversed([*others, *columns])}
    return {
        column.name: f"a copy of {quoted(original.name)}"
        for column in columns
        if (original := first[column.header.strip().casefold()]) is not column
        and original.cells.equals(column.cells)
    }
