"""What people and their tools call columns. Names are compared in lower case, word by word."""

import re


def words_of(name: str) -> list[str]:
    """ "PassengerId", "passenger_id" and "Passenger ID" all give passenger, id."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)
    return re.findall(r"[^\W\d_]+", spaced.casefold())


def squeezed(name: str) -> str:
    """A name's letters and digits: "y_true" and "Y True" both give ytrue."""
    return "".join(filter(str.isalnum, name.casefold()))


def has_word(name: str, words: frozenset[str]) -> bool:
    return squeezed(name) in words or not words.isdisjoint(words_of(name))


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


LABEL_NAMES = _set(
    "label labels y ytrue ytest yval yvalid target class outcome truth groundtruth actual "
    "observed obs truelabel trueclass actualclass actuallabel gold"
)
LABEL_WORDS = LABEL_NAMES | _set(
    "true diagnosis status response result event disease survived churn churned fraud spam"
)
NEVER_LABEL_WORDS = _set("sex gender male female")

SCORE_WORDS = _set(
    "score scores prob probs proba probas probability probabilities logit logits logodds margin "
    "decision confidence certainty risk yscore yprob yproba phat"
)
PREDICTION_WORDS = _set("pred preds predict predicted prediction predictions ypred yhat hat")
MODEL_WORDS = _set(
    "model lr logreg logistic glm glmnet lasso ridge rf forest randomforest svm svc knn nb bayes "
    "tree cart xgb xgboost lgb lgbm lightgbm catboost gbm boosting adaboost mlp nn cnn lstm bert "
    "lda qda ensemble baseline champion challenger"
)
VERDICT_WORDS = _set(
    "guess call decision rule rules flag flagged alert verdict heuristic classifier output answer"
)
CONFIDENCE = _set("confidence conf certainty")
MONEY_WORDS = _set(
    "amount amt price cost costs income balance revenue spend salary fee payment charge charges "
    "loss profit exposure ltv clv usd eur gbp betrag montant importe"
)
QUANTITY_WORDS = MONEY_WORDS | _set("age count")

ID_WORDS = _set("id ids uuid guid identifier")
ID_NAMES = _set(
    "index idx level0 row rows rowindex rowid rownum rownames unnamed0 key record case patient "
    "subject participant sample customer user instance example observation name mrn pid uid"
)
PERSON_WORDS = _set(
    "patient pat pt subject subj participant person customer client user account member household "
    "animal speaker student cluster"
)
OCCASION_WORDS = _set(
    "visit session wave occasion slice frame image scan lesion trial measurement reading replicate"
)
NUMBERING_WORDS = _set("no nr num number")
DATE_WORDS = _set("date datetime timestamp datum")
TIME_WORDS = DATE_WORDS | _set("time year month week day hour created updated dt ts")
FOLD_WORDS = _set(
    "fold folds kfold cv resample repeat repetition rep iteration iter seed run split"
)

WEIGHT_NAMES = _set(
    "sampleweight sampleweights samplingweight samplingweights rowweight rowweights caseweight "
    "caseweights surveyweight"
)
MAYBE_WEIGHT_NAMES = _set("weight weights w wt wgt")
"""Just as often a patient's weight, so these are never used unasked."""

MODEL_COLUMN_NAMES = _set(
    "model models modelname modelid modeltype classifier clf algorithm algo method estimator "
    "learner learnerid wflowid"
)

SPLIT_NAMES = _set("split set subset partition dataset datasplit part phase stage")
TEST_FLAG_NAMES = _set("istest test isholdout holdout")
TRAINING_PARTS = _set("train training")
VALIDATION_PARTS = _set("val valid validation validate dev calibration calib tune tuning oof")
TEST_PARTS = _set("test testing holdout heldout")
