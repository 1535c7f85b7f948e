"""The peer of `mlhelpers experiment`: the same models, folds and importances in scikit-learn, with no report."""

import sys

import pandas as pd
from sklearn import ensemble, model_selection, naive_bayes, neighbors, preprocessing, tree
from sklearn.inspection import permutation_importance
from sklearn.pipeline import make_pipeline

frame = pd.read_csv(sys.argv[1])
X, y = frame.iloc[:, :-1], frame.iloc[:, -1]
is_regression, is_text = y.dtype.kind == "f", X.dtypes.iloc[0] == "str"
X = preprocessing.OrdinalEncoder().fit_transform(X) if is_text else X.to_numpy()
scaler = preprocessing.OneHotEncoder(sparse_output=False) if is_text else preprocessing.MinMaxScaler()
if is_regression:
    models = [
        tree.DecisionTreeRegressor(min_samples_leaf=round(len(X) ** 0.5 / 4)),
        make_pipeline(scaler, neighbors.KNeighborsRegressor()),
        ensemble.RandomForestRegressor(max_features=6, n_jobs=-1),
    ]
else:
    models = [
        tree.DecisionTreeClassifier(criterion="entropy"),
        naive_bayes.CategoricalNB() if is_text else naive_bayes.GaussianNB(),
        make_pipeline(scaler, neighbors.KNeighborsClassifier()),
        ensemble.RandomForestClassifier(criterion="entropy", n_jobs=-1),
    ]
splitter = model_selection.KFold if is_regression else model_selection.StratifiedKFold
cv = splitter(10 if len(X) <= 5000 else 5, shuffle=True, random_state=0)
scoring = "neg_mean_absolute_error" if is_regression else "accuracy"
results = [
    model_selection.cross_validate(
        model, X, y, cv=cv, scoring=scoring, return_estimator=True, return_indices=True
    )
    for model in models
]
best = max(results, key=lambda result: result["test_score"].mean())
tested_count = 0
for model, test in zip(best["estimator"], best["indices"]["test"], strict=True):
    if tested_count < 2000:  # as many held-out rows as ours uses
        print(
            permutation_importance(
                model, X[test], y.iloc[test], scoring=scoring, n_repeats=1
            ).importances_mean
        )
    tested_count += len(test)
