"""What a user would write in place of each command: python -m benchmarks.peer_scripts NAME FILE

Each imports only what it needs. None gives intervals or tests, so each does less than Isoline.
"""

import sys

import numpy as np
import pandas as pd


def evaluate(frame: pd.DataFrame) -> object:
    from sklearn.metrics import roc_auc_score, roc_curve

    found = []
    for name in frame.filter(like="score"):
        fpr, tpr, thresholds = roc_curve(frame["label"], frame[name])
        share = frame["label"].mean()
        best = np.argmin(5 * share * (1 - tpr) + (1 - share) * fpr)
        found.append((roc_auc_score(frame["label"], frame[name]), thresholds[best]))
    return found


def segments(frame: pd.DataFrame) -> object:
    months = pd.to_datetime(frame["date"]).dt.to_period("M")
    parts = [*frame.groupby("region"), *frame.groupby(months)]
    return evaluate(frame), [evaluate(own[["label", "score_a"]]) for _, own in parts]


def train(frame: pd.DataFrame) -> object:
    from sklearn.linear_model import LogisticRegression
    from sklearn.model_selection import cross_val_predict
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    model = make_pipeline(StandardScaler(), LogisticRegression())
    features = pd.get_dummies(frame.drop(columns="label"))
    scores = cross_val_predict(model, features, frame["label"], method="predict_proba")[:, 1]
    return evaluate(frame[["label"]].assign(score=scores))


def classes(frame: pd.DataFrame) -> object:
    from sklearn import metrics

    label, shares = frame["label"], frame.filter(like="prob_")
    predicted = shares.columns.str.removeprefix("prob_")[shares.to_numpy().argmax(axis=1)]
    return (
        metrics.confusion_matrix(label, predicted),
        metrics.classification_report(label, predicted),
        metrics.roc_auc_score(label, shares, multi_class="ovr"),
        metrics.log_loss(label, shares),
    )


def rules(frame: pd.DataFrame) -> object:
    from mlxtend.frequent_patterns import association_rules, fpgrowth

    baskets, _ = pd.factorize(frame["order_id"])
    items, names = pd.factorize(frame["product"])
    table = np.zeros((baskets.max() + 1, len(names)), dtype=bool)
    table[baskets, items] = True
    return association_rules(fpgrowth(pd.DataFrame(table), 0.005), min_threshold=0.1)


def subgroups(frame: pd.DataFrame) -> object:
    """A shallow tree is the usual stand-in."""
    from sklearn.tree import DecisionTreeClassifier

    return DecisionTreeClassifier(max_depth=3).fit(
        pd.get_dummies(frame.drop(columns="label")), frame["label"]
    )


def failures(frame: pd.DataFrame) -> object:
    return subgroups(frame.drop(columns="score_a").assign(label=(frame["score_a"] >= 0.5) != frame["label"]))


def regress(frame: pd.DataFrame) -> object:
    from sklearn.linear_model import LinearRegression
    from sklearn.metrics import mean_squared_error
    from sklearn.model_selection import cross_val_predict

    features = pd.get_dummies(frame.drop(columns="target"))
    return mean_squared_error(
        frame["target"], cross_val_predict(LinearRegression(), features, frame["target"])
    )


def cluster(frame: pd.DataFrame) -> object:
    from sklearn.cluster import KMeans
    from sklearn.preprocessing import scale

    return KMeans(4, n_init=10, random_state=0).fit(scale(frame))


if __name__ == "__main__":
    globals()[sys.argv[1]](pd.read_csv(sys.argv[2]))
