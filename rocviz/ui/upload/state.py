"""One visitor's upload and what they have said about it. It lives in their session alone."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

from rocviz.core.errors import InputError
from rocviz.core.lazy import lazy
from rocviz.data.dataset import Dataset
from rocviz.inputs.joining import joined
from rocviz.inputs.questions import in_file, in_test_file
from rocviz.inputs.reading import Table, read_table
from rocviz.inputs.roles.account import Account
from rocviz.inputs.roles.features import understand_features
from rocviz.inputs.roles.roles import Choices, Roles
from rocviz.inputs.roles.understanding import understand_models
from rocviz.ui.state import tab
from rocviz.ui.state.source import Source
from rocviz.ui.upload.dropping import without_models

SLOT = "data"
_ROLE_COLUMNS = ("label", "weights", "model_column", "id_column", "split_column", "cluster")


@dataclass(frozen=True, eq=False)
class File:
    """A file's bytes and how to read them. They are read once. `others` are joined to it."""

    name: str
    content: bytes = field(repr=False)
    sheet: str | None = None
    decimal: str | None = None
    others: tuple["File", ...] = ()

    @property
    def title(self) -> str:
        return ", ".join(file.name for file in (self, *self.others))

    @lazy
    def table(self) -> Table:
        if not self.others:
            return read_table(self.content, self.name, sheet=self.sheet, decimal=self.decimal)
        tables = []
        for file in (self, *self.others):
            with in_file(file.name):
                tables.append(read_table(file.content, file.name, decimal=self.decimal))
        return joined(tables)


@dataclass(frozen=True, eq=False)
class Interpretation:
    """The data and its account, or else why there is none. `roles` needs a readable file."""

    roles: Roles | None = None
    data: Source | Dataset | None = None
    account: Account | None = None
    problem: InputError | None = None


@dataclass(frozen=True, eq=False)
class Upload:
    """Any change makes a new one, so its interpretation is worked out once and then reused."""

    file: File
    test_file: File | None = None
    choices: Choices = field(default_factory=Choices)
    dropped: tuple[str, ...] = ()
    choices_before_dropping: Choices | None = None

    @lazy
    def interpretation(self) -> Interpretation:
        roles = None
        try:
            roles = Roles(self.file.table, self.choices)
            return Interpretation(roles, *self._understand(roles))
        except InputError as problem:
            return Interpretation(roles, problem=problem.with_traceback(None))

    def with_choice(self, name: str, value: Any) -> "Upload":
        """Change one choice, and undo those that it contradicts."""
        if name == "sheet":
            return Upload(replace(self.file, sheet=value), self.test_file)
        if name == "decimal":
            test_file = self.test_file and replace(self.test_file, decimal=value)
            return Upload(replace(self.file, decimal=value), test_file, self.choices)
        changes: dict[str, Any] = {name: tuple(value) if isinstance(value, list) else value}
        if name == "label":
            changes |= {"positive": None, "missing_labels": None}
        if name in ("scores", *_ROLE_COLUMNS):
            changes["lower_is_positive"] = tuple(
                model
                for model in self.choices.lower_is_positive
                if (model in value if name == "scores" else name == "weights" and model != value)
            )
        if name in _ROLE_COLUMNS:
            for role in _ROLE_COLUMNS:
                if role != name and value and getattr(self.choices, role) == value:
                    changes[role] = None
            for group in ("scores", "features"):
                if chosen := getattr(self.choices, group):
                    changes[group] = tuple(column for column in chosen if column != value) or None
        changed = replace(self, choices=replace(self.choices, **changes))
        return replace(changed, dropped=()) if name == "scores" else changed

    def without(self, model: str) -> "Upload":
        """A model that is a column is not read at all, so the rows that only it lacked return."""
        roles, account = self.interpretation.roles, self.interpretation.account
        wide = roles and roles.kind == "scores" and roles.model_column is None
        columns = account.used if account and wide else ()
        rest = [column for column in columns if column != model]
        return replace(
            self.with_choice("scores", rest) if 0 < len(rest) < len(columns) else self,
            dropped=tuple(dict.fromkeys((*self.dropped, model))),
            choices_before_dropping=self.choices_before_dropping if self.dropped else self.choices,
        )

    def with_all_models(self) -> "Upload":
        before = self.choices_before_dropping or self.choices
        lower = before.lower_is_positive
        choices = replace(self.choices, scores=before.scores, lower_is_positive=lower)
        return replace(self, dropped=(), choices=choices)

    def _understand(self, roles: Roles) -> tuple[Source | Dataset, Account]:
        if roles.kind == "features":
            return understand_features(roles, keep_gaps=True)
        with in_test_file():
            test = self.test_file.table if self.test_file else None
        understood = without_models(understand_models(roles, test), self.dropped)
        validation = understood.validation
        source = Source(self.file.title, validation, understood.test, validation.prior)
        return source, understood.account


def current_upload() -> Upload | None:
    upload: Upload | None = tab.kept(SLOT)
    return upload


def set_upload(upload: Upload | None) -> None:
    if upload is None:
        tab.discard(SLOT)
    else:
        tab.keep(SLOT, upload, upload.file.name)


def change_upload(change: Callable[[Upload], Upload]) -> None:
    if upload := current_upload():
        set_upload(change(upload))


def choose(name: str, value: Any) -> None:
    change_upload(lambda upload: upload.with_choice(name, value))
