"""`RuleClassifierCV`: choosing a rule on out-of-fold scores, as a scikit-learn estimator."""
