"""The models in a table: which columns they are made from, and how."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from rocviz.core.arrays import Floats
from rocviz.core.errors import InputError
from rocviz.core.lazy import lazy
from rocviz.core.numbers import exact
from rocviz.inputs.cells import is_number, listed, quoted
from rocviz.inputs.class_columns import class_logits, other_class_columns
from rocviz.inputs.codes import score_codes
from rocviz.inputs.conversions import Conversion
from rocviz.inputs.converting import converted, number_in
from rocviz.inputs.evidence import Strength, clear_z, cut_between, shares_by_level
from rocviz.inputs.questions import Question
from rocviz.inputs.reading import Column
from rocviz.inputs.roles import account, predictions
from rocviz.inputs.roles import candidates as reasons
from rocviz.inputs.roles import columns as kinds
from rocviz.inputs.roles import vocabulary as words
from rocviz.inputs.roles.hints import LEAKY_AUC, with_aucs
from rocviz.inputs.roles.roles import Roles
from rocviz.inputs.roles.vocabulary import has_word
from rocviz.inputs.size_limits import MODELS

_DECIMAL = re.compile(r"-?\d+\.\d+(?:e[-+]?\d+)?")
_FEWEST_NUMBERS = 5
_FEW_FLAGS = 3
"""More yes-or-no columns than this are a table's features, rather than its rules."""


@dataclass(frozen=True, eq=False)
class Model:
    """`columns` are those that a user picks to get this model. `note` explains a conversion."""

    name: str
    conversion: Conversion
    columns: tuple[Column, ...]
    note: str | None = None


@dataclass(frozen=True, eq=False)
class Models:
    used: list[Model]
    skipped: dict[str, str]
    hints: list[str]


def models_of(roles: Roles) -> Models:
    """Names and forms make the first guess. Then each skipped column's AUC may overturn it."""
    search = _Search(roles)
    columns, skipped = roles.scores
    if roles.choices.scores is None:
        columns, skipped = search.reconsider(columns, dict(skipped))
    else:
        skipped = skipped | {n: why for n, why in search.echoes(columns).items() if n in skipped}
    unread = search.unread_hints(skipped)
    if not columns:
        raise InputError(
            " ".join(["No column holds scores.", *account.skipped_notes(skipped)])
            + " Choose the score columns, or add a column of numbers for each model."
        )
    MODELS.check(len(columns), "The table has")
    used, parts = search.combine(_with_codes(roles, [search.model(c) for c in columns]))
    return Models(used, skipped | parts, [*search.hints, *unread, *_confidence_hints(used)])


class _Search:
    def __init__(self, roles: Roles) -> None:
        self.roles, self.labels = roles, roles.labels
        self.judged, self.is_positive = roles.judged
        self.declared = [roles.table.find(name) for name in roles.choices.lower_is_positive]
        self.hints: list[str] = []
        self._models: dict[Column, Model] = {}

    def model(self, column: Column) -> Model:
        if column not in self._models:
            self._models[column] = (
                self._as_confidence(column)
                or self._as_words(column)
                or Model(column.name, number_in(column), (column,))
            )
        return self._models[column]

    def values(self, column: Column) -> Floats:
        """The column's scores on the judged rows."""
        scores = converted(self.judged, self.model(column).conversion, strict=False)
        return -scores if column in self.declared else scores

    def strength(self, column: Column) -> Strength:
        return Strength.of(self.values(column), self.is_positive)

    @lazy
    def _verdicts(self) -> dict[Column, dict[str, float]]:
        """The columns that may hold predicted classes, and what their words mean."""
        found = {}
        for column in self.roles.free:
            judged = self.judged[column.name]
            if not judged.is_text and kinds.is_fractional(judged):
                continue
            meaning = predictions.verdicts(judged, self.labels)
            if not meaning and self._is_named_as_prediction(column):
                meaning = predictions.verdicts_by_outcome(judged, self.is_positive)
            if meaning:
                found[column] = meaning
        return found

    def _is_named_as_prediction(self, column: Column) -> bool:
        return predictions.is_named_as_prediction(column) or has_word(
            column.name, frozenset({"label", "class"})
        )

    def _as_confidence(self, column: Column) -> Model | None:
        judged, classes = self.judged[column.name], len(self.labels.negatives) + 1
        whole = predictions.whole_of_confidence(judged, classes)
        if whole is None or column in self.declared:
            return None
        shares = np.where(
            abs(judged.values - whole / 2) <= whole / 2, judged.values / whole, np.nan
        )
        table = self.roles.table.columns
        for other in predictions.nearest_first(column, list(self._verdicts), table)[:_FEW_FLAGS]:
            meaning = self._verdicts[other]
            flags = converted(self.judged, Conversion(other.field, "words", words=meaning))
            is_named = self._is_named_as_prediction(other)
            if predictions.is_confidence(
                shares, flags, self.is_positive, classes=classes, is_named=is_named
            ):
                conversion = replace(
                    number_in(column),
                    kind="confidence",
                    other=other.field,
                    words=meaning,
                    whole=whole,
                )
                yes = [value for value in other.levels.values if meaning.get(value.casefold())]
                note = (
                    f"{quoted(column.name)} is the confidence in the class that "
                    f"{quoted(other.name)} predicts. The score is that number where the class is "
                    f"{listed(yes or self.labels.positives)}, and {whole:g} minus it elsewhere"
                    + (", which is an upper bound with over two classes." if classes > 2 else ".")
                )
                name = f"P({self.labels.positive}) from {column.name}"
                return Model(name, conversion, (column,), note)
        return None

    def _as_words(self, column: Column) -> Model | None:
        meaning = self._verdicts.get(column, {})
        if column.number_share == 1 and not column.order:
            # Predicted classes such as 1 and 2 are words too, unless they are scores as they stand.
            is_as_is = meaning.get("1", 1) == 1 and meaning.keys() <= {"0", "1"}
            is_named = has_word(column.name, words.PREDICTION_WORDS)
            if is_as_is or not is_named or has_word(column.name, words.SCORE_WORDS):
                return None
        if meaning:
            return Model(column.name, Conversion(column.field, "words", words=meaning), (column,))
        worth, how = kinds.word_ranks(column), "in this order"
        if not worth and kinds.is_few_words(column):
            levels = self.judged[column.name].levels
            shares, _ = shares_by_level(levels.codes.astype(np.intp), self.is_positive)
            share = dict(zip(levels.keys, shares, strict=True))
            order = sorted(column.levels.keys, key=lambda key: (share.get(key, 0), key))
            worth = {key: float(rank) for rank, key in enumerate(order, 1)}
            how = "in the order of their shares of positives, which flatters it a little"
        if not worth:
            return None
        steps = ", ".join(f"{quoted(key)} is {rank:g}" for key, rank in worth.items())
        note = f"The words of {quoted(column.name)} are scored {how}: {steps}."
        return Model(column.name, Conversion(column.field, "words", words=worth), (column,), note)

    def reconsider(
        self, columns: list[Column], skipped: dict[str, str]
    ) -> tuple[list[Column], dict[str, str]]:
        """Use, or ask about, each skipped column that could be the best model."""
        skipped |= self.echoes(columns)
        columns = [column for column in columns if column.name not in skipped]
        skipped |= self._noise(columns)
        columns = [column for column in columns if column.name not in skipped]
        doubtful = [c for c in self.roles.free if reasons.may_be_model(c, skipped.get(c.name))]
        if not doubtful:
            return columns, skipped
        scores = [self.values(column) for column in columns]
        strengths = (Strength.of(values, self.is_positive) for values in scores)
        best = max(strengths, key=lambda strength: strength.auc, default=None)
        flags = [column for column in doubtful if column in self._verdicts]
        taken, asked, reverse = [], {}, {}
        for column in doubtful:
            why, own = skipped[column.name], self.strength(column)
            if column in flags and (echo := self._echo_of(column, columns, scores)):
                skipped[column.name] = echo
                continue
            is_clear = self._z(column, own) > clear_z(len(doubtful))
            competes = is_clear and not (best and own.is_clearly_below(best))
            if self._is_model(column, why, own, competes, is_clear, len(flags)):
                taken.append(column)
            elif competes:
                asked[column.name] = own.auc
            elif own.z < -clear_z(len(doubtful)) and best and column not in flags:
                turned = Strength.of(-self.values(column), self.is_positive)
                if not turned.is_clearly_below(best):
                    reverse[column.name] = turned.auc
        columns = [column for column in self.roles.free if column in (*columns, *taken)]
        if asked:
            raise _whether_to_compare(asked, [column.name for column in columns], best)
        if reverse:
            self.hints.append(
                f"Not compared, though low values mark the positives well: {with_aucs(reverse)}. "
                "Declare a column lower-is-positive to compare it."
            )
        for column in taken:
            del skipped[column.name]
        return columns, skipped

    def _z(self, column: Column, strength: Strength) -> float:
        """An order that was taken from the labels must not count as evidence."""
        is_fitted = kinds.is_few_words(column) and not kinds.word_ranks(column)
        if not is_fitted or column in self._verdicts:
            return strength.z
        codes = self.judged[column.name].levels.codes.astype(np.intp)
        return shares_by_level(codes, self.is_positive)[1]

    def _is_model(
        self, column: Column, why: str, own: Strength, competes: bool, is_clear: bool, flags: int
    ) -> bool:
        """Whether to use it unasked. Money, a time or a near-perfect column needs a question."""
        if self.roles.model_column or has_word(column.name, words.NEVER_LABEL_WORDS):
            return False
        if column in self._verdicts:
            if predictions.is_named_as_prediction(column):
                return not kinds.is_constant(column)
            is_outcome = has_word(column.name, words.LABEL_WORDS) or own.auc >= LEAKY_AUC
            return not is_outcome and (competes or (is_clear and flags <= _FEW_FLAGS))
        if own.auc >= LEAKY_AUC:
            return False
        if why == reasons.QUANTITY:
            return is_clear and kinds.lies_within_one(column)
        return competes and why == reasons.UNLIKE_MODELS

    def echoes(self, columns: Sequence[Column]) -> dict[str, str]:
        """The predicted classes that go with a confidence are part of its model."""
        partners = (self.model(column).conversion.other for column in columns)
        names = {self.roles.table[other.column].name for other in partners if other}
        classes = [c for c in columns if self.model(c).conversion.kind == "words"]
        classes = [column for column in classes if column in self._verdicts]
        guesses = [c.name for c in classes] if len(classes) < len(columns) else []
        return dict.fromkeys(guesses, reasons.PREDICTED) | dict.fromkeys(
            names, reasons.PART_OF_MODEL
        )

    def _noise(self, columns: Sequence[Column]) -> dict[str, str]:
        """Beside named scores, the other numbers that are no better than chance."""
        named = [column for column in columns if kinds.is_named_as_score(column)]
        others = [c for c in columns if c not in (*named, *self.declared) and not c.source]
        others = [column for column in others if not kinds.is_nearly_probability(column)]
        if not (named and others):
            return {}
        best = max(map(self.strength, named), key=lambda strength: strength.auc)
        strengths = {column.name: self.strength(column) for column in others}
        return {
            name: reasons.NOISE
            for name, own in strengths.items()
            if abs(own.z) < clear_z() and own.is_clearly_below(best)
        }

    def unread_hints(self, skipped: Mapping[str, str]) -> list[str]:
        """Text that holds numbers may be a model's scores, in a form that cannot be read."""
        texts = [self.judged[name] for name, why in skipped.items() if why == reasons.TEXT]
        names = [column.name for column in texts if self._hides_scores(column)]
        hint = (
            f"Not compared: {listed(names)}, where numbers among the text tell the classes apart. "
            "To compare such a column, leave one number in each cell."
        )
        return [hint] if names else []

    def _hides_scores(self, column: Column) -> bool:
        if sum(bool(_DECIMAL.search(text)) for text in column.peek) < _FEWEST_NUMBERS:
            return False
        found = (_DECIMAL.search(text or "") for text in column.cells.to_pylist())
        values = np.array([float(number[0]) if number else -np.inf for number in found])
        is_record = all(text[0] in "[{" for text in column.peek)
        is_scored = is_record and any(has_word(text, words.SCORE_WORDS) for text in column.peek)
        return is_scored or abs(Strength.of(values, self.is_positive).z) > clear_z(10)

    def _echo_of(
        self, column: Column, columns: Sequence[Column], scores: Sequence[Floats]
    ) -> str | None:
        """Why a yes-or-no column says nothing new, if it does not."""
        flags = self.values(column)
        is_named = predictions.is_named_as_prediction(column)
        if not is_named and np.all((flags == self.is_positive) | np.isnan(flags)):
            return "the label again"
        right = np.where(np.isnan(flags), np.nan, flags == self.is_positive)
        for source, values in zip(columns, scores, strict=True):
            if cut_between(values, flags):
                return f"{quoted(source.name)}, cut at a threshold"
            if cut_between(values, right) or cut_between(values, 1 - right):
                return f"whether {quoted(source.name)} was right"
        is_argmax = is_named and (len(self.labels.classes) > 2 or self.roles.model_column)
        return reasons.PREDICTED if columns and is_argmax else None

    def combine(self, models: list[Model]) -> tuple[list[Model], dict[str, str]]:
        """One model for each set of columns that has one for each class."""
        table, is_chosen = self.roles.table, self.roles.choices.scores is not None
        numeric = {
            model.columns[0].name: model
            for model in models
            if model.conversion.kind != "words" and model.columns[0] not in self.declared
        }
        raw = {
            name: converted(table, replace(model.conversion, kind="number", other=None))
            for name, model in numeric.items()
        }
        sure = [name for name, model in numeric.items() if model.conversion.kind == "confidence"]
        try:
            others = other_class_columns(raw, self.labels, keep=sure)
        except Question as question:
            if not is_chosen:
                raise _among(question, [model.columns[0].name for model in models]) from None
            others = {}  # both were asked for by name
        rest = {name: raw[name] for name in raw if name not in {*others, *others.values(), *sure}}
        by_name = {model.columns[0].name: model for model in models}
        for kept, against in class_logits(rest, self.labels).items():
            if len(against) == 1:
                by_name[kept] = _difference(by_name[kept], by_name.pop(against[0]))
                continue
            others |= dict.fromkeys(against, kept)
            self.hints.append(
                f"{quoted(kept)} is one of {len(against) + 1} logits, and is used alone. Its "
                "probability after a softmax would usually rank the cases better."
            )
        parts = {name: f"another class of {quoted(kept)}" for name, kept in others.items()}
        used = [model for name, model in by_name.items() if name not in others]
        for model in [] if is_chosen else list(used):
            if twin := self._probability_of(model, used):
                used.remove(model)
                parts |= {c.name: f"the logits of {quoted(twin.name)}" for c in model.columns}
        return used, parts

    def _probability_of(self, logits: Model, models: Sequence[Model]) -> Model | None:
        """A model that ranks the rows as these logits do, and hardly ties more of them."""
        if logits.conversion.kind != "difference":
            return None
        own = converted(self.judged, logits.conversion)
        order = np.argsort(own)[: np.count_nonzero(~np.isnan(own))]
        auc = Strength.of(own, self.is_positive).auc
        for model in models:
            if kinds.is_probability(model.columns[0]) and model is not logits:
                values = converted(self.judged, model.conversion)
                is_alike = np.all(np.diff(values[order]) > -1e-3)
                if is_alike and Strength.of(values, self.is_positive).auc > auc - 0.002:
                    return model
        return None


def _difference(positive: Model, negative: Model) -> Model:
    return Model(
        f"{positive.name} - {negative.name}",
        replace(positive.conversion, kind="difference", other=negative.conversion.value),
        (*negative.columns, *positive.columns),
        f"{listed([negative.name, positive.name])} are one model's two logits, so their "
        "difference is its score.",
    )


def _among(question: Question, names: Sequence[str]) -> Question:
    """Choosing one of a model's columns leaves the other models as they are."""
    rejected = set(question.options)
    answers = {own: tuple(n for n in names if n not in rejected - {own}) for own in rejected}
    return Question(question.field, str(question), question.options, answers)


def _whether_to_compare(
    aucs: Mapping[str, float], used: Sequence[str], best: Strength | None
) -> Question:
    one = len(aucs) == 1
    beside = f", where the best of the scores has {best.auc:.3f}" if best else ""
    return Question(
        "scores",
        f"{with_aucs(aucs)} {'does' if one else 'do'} not look like a model's scores, but "
        f"{'tells' if one else 'tell'} the classes apart well{beside}. "
        f"Should {'it' if one else 'they'} be compared as {'a model' if one else 'models'}?",
        [next(iter(aucs)), ""],
        {next(iter(aucs)): (*used, *aucs), "": tuple(used)},
    )


def _with_codes(roles: Roles, models: list[Model]) -> list[Model]:
    """With the codes for no score that the user names. Others that stand out are asked about."""
    given = roles.choices.missing_scores
    numeric = [model for model in models if model.conversion.kind != "words"]
    found = {model: score_codes(model.columns[0].values) for model in numeric}
    if given is None:
        suspects = {model.name: codes for model, codes in found.items() if codes}
        if not suspects:
            return models
        codes = tuple(map(exact, sorted(set().union(*suspects.values()))))
        raise Question(
            "missing_scores",
            f"In {listed(suspects)}, {listed(codes)} {'lies' if len(codes) == 1 else 'lie'} far "
            "from all other values. Is that a code for a missing score?",
            [codes[0], ""],
            {codes[0]: codes, "": ()},
        )
    if odd := [code for code in given if not is_number(code)]:
        raise InputError(f"The code {quoted(odd[0])} is no number. Empty those cells instead.")
    numbers = [float(code.replace(",", ".")) for code in given]
    marked = []
    for model in models:
        # 999 may be a code in one column, and a real score in another.
        own = tuple(
            code
            for code in numbers
            if model in found
            and (code in found[model] or not any(code in each for each in found.values()))
        )
        marked.append(replace(model, conversion=replace(model.conversion, missing=own)))
    return marked


def _confidence_hints(models: Sequence[Model]) -> list[str]:
    def unconverted() -> Iterator[str]:
        for model in models:
            column = model.columns[0]
            is_raw = model.conversion.kind == "number" and has_word(column.name, words.CONFIDENCE)
            if is_raw and kinds.is_probability(column) and np.nanmin(column.values) >= 0.5:
                yield column.name

    return [
        f"{quoted(name)} is never below 0.5. If it is the confidence in a predicted class, add "
        "the column of those classes, so that it can be turned into the positive's probability."
        for name in unconverted()
    ]
