import pytest

from rocviz.core.errors import InputError
from rocviz.inputs.roles.classifiers import understand_classifiers
from tests.inputs.tables import roles_of, table_of

RATES = "name,fpr,tpr\nA,0.1,0.5\nB,0.3,0.8\n"
COUNTS = "name,tp,fp,fn,tn\nA,5,4,5,36\nB,8,12,2,28\n"


def read(content, test=None):
    assert roles_of(content).kind == "classifiers"
    return understand_classifiers(table_of(content), test and table_of(test))


@pytest.mark.parametrize(
    "content",
    [
        RATES,
        COUNTS,
        "Name,False positive rate (FPR),Recall / TPR\nA,0.1,0.5\nB,0.3,0.8\n",
        "A,0.1,0.5\nB,0.3,0.8\n",
        "A,10,50\nB,30,80\n",
        "A 5 4 5 36\nB 8 12 2 28\n",
        "name,fpr,tpr\nA,10,50\nB,30,80\n",
        "Our tests\n\nTPR;Classifier;FPR\n50%;A;10%\n0,8;B;0,3\n",
        "test\tSensitivity (%)\tSpecificity (%)\tcost\nA\t50\t90\t12\nB\t80\t70\t3\n",
        "model,1 - specificity,recall\nA,0.1,0.5\nB,0.3,0.8\n",
    ],
)
def test_rates_and_counts_give_the_same_points(content):
    assert read(content).validation.points == {"A": (0.1, 0.5), "B": (0.3, 0.8)}


def test_only_counts_of_the_same_cases_give_a_prior():
    assert read(COUNTS).validation.prior == 0.2
    assert read(RATES).validation.prior is None
    result = read(COUNTS.replace("36", "40"))
    assert result.validation.prior is None and "only the rates" in " ".join(result.account.notes)


def test_names():
    assert read("fpr,tpr\n0.1,0.5\n").validation.models == ("classifier 1",)
    content = "model,threshold,fpr,tpr\nlr,0.7,0.1,0.5\nlr,0.4,0.3,0.8\n"
    assert read(content).validation.models == ("lr at 0.7", "lr at 0.4")


def test_a_classifier_below_the_diagonal_gets_a_hint():
    (hint,) = read(RATES + "C,0.9,0.2\n").account.hints
    assert "Worse than chance: 'C'" in hint


def test_test_rates():
    assert read(RATES, RATES.replace("0.8", "0.7")).test.points["B"] == (0.3, 0.7)
    with pytest.raises(InputError, match="no row for 'B'"):
        read(RATES, RATES.replace("B", "C"))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (RATES.replace("0.8", "80"), "Row 3, column 'tpr'.* 25%"),
        (RATES.replace("0.8", ""), "Row 3, column 'tpr'"),
        (RATES.replace("0.1", "low"), "Row 2, column 'fpr', holds 'low'"),
        (RATES.replace("B", "A"), "Two classifiers are named 'A'"),
        (RATES + "C 0.05 0.95\n", "Row 4 has 1 cell"),
        (COUNTS.replace("12", "-12"), "Row 3, column 'fp'"),
        (COUNTS + "C,0,3,0,37\n", "'C' hold only one class"),
        ("name,tp,fp,fn\nA,5,4,5\n", "needs the columns"),
    ],
)
def test_faults(content, message):
    with pytest.raises(InputError, match=message):
        read(content)
