"""From a table to models in ROC space, whichever kind of table it is."""

from rocviz.inputs.reading import Table
from rocviz.inputs.roles.account import Understood
from rocviz.inputs.roles.classifiers import understand_classifiers
from rocviz.inputs.roles.roles import Roles
from rocviz.inputs.roles.scores import understand_scores


def understand_models(roles: Roles, test: Table | None = None) -> Understood:
    """A table of discrete classifiers, or else one of labels and scores."""
    if roles.lists_classifiers:
        return understand_classifiers(roles.table, test)
    return understand_scores(roles, test)
