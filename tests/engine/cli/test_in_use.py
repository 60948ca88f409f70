"""A rule in use, through the commands and Python: segments, periods, the current rule and checks."""

import json
import sqlite3
from contextlib import closing
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binomtest
from sklearn.metrics import roc_auc_score

import engine as isoline
from engine.analyses.decision import decision
from engine.analyses.in_use import segments
from engine.analyses.registry import all_analyses
from engine.analyses.scoring import calibration
from engine.cli.run import run_command
from engine.progress import no_progress
from engine.project import edits, use_edits
from engine.project.models.training import reloaded
from engine.project.rule_code import rule_code
from engine.project.settings.use import Rule
from tests.helpers import cold, example, plain


def orders(seed=0, size=3000, fails=False):
    random = np.random.default_rng(seed)
    y = (random.random(size) < 0.2).astype(int)
    day = pd.Timestamp("2026-01-01") + pd.to_timedelta(random.integers(181, size=size), "D")
    strength = np.where(fails & (day.month == 6), 0.2, 2.5)
    return pd.DataFrame(
        {
            "day": day.strftime("%Y-%m-%d"),
            "region": random.choice(["north", "south", "east"], size),
            "channel": random.choice(["web", "app"], size),
            "amount": random.lognormal(3, 1, size).round(2),
            "y": y,
            "old": (1 / (1 + np.exp(2 - random.normal(1.4 * y)))).round(4),
            "new": (1 / (1 + np.exp(2 - random.normal(strength * y)))).round(4),
        }
    )


def judge(frame, **options):
    return isoline.evaluate(frame, **{"label": "y", "scores": ["old", "new"], "resamples": 200, **options})


def counts(rows, flags):
    return {
        "tp": (flags & (rows.y == 1)).sum(),
        "fp": (flags & (rows.y == 0)).sum(),
        "fn": (~flags & (rows.y == 1)).sum(),
    }


@pytest.mark.parametrize("by", ["region", ("region", "channel")])
def test_segments_agree_with_pandas_and_scikit_learn(by):
    frame = orders()
    (found,) = judge(
        frame, by=[by], threshold=0.3, cost_fn="amount", cost_fp=9, scores=["new"]
    ).segments.values()
    model = frame.new if found["model"] == "new" else frame.new * frame.amount / (1 - frame.new)
    shares = []
    for key, rows in frame.assign(s=model).groupby(list(by) if isinstance(by, tuple) else [by]):
        own, flags = found["groups"][", ".join(key)], rows.s >= 0.3
        assert counts(rows, flags).items() <= own.items()
        assert own["auc"] == pytest.approx(roc_auc_score(rows.y, rows.s))
        assert own["cost"] == pytest.approx(np.mean(rows.y * rows.amount * ~flags + 9 * (1 - rows.y) * flags))
        shares.append(flags.mean())
    assert (found["differs"], found["parity_ratio"]) == (False, pytest.approx(min(shares) / max(shares)))


def test_numbers_are_parted_into_ranges_and_gaps_are_a_segment():
    frame = orders().assign(age=lambda rows: rows.amount.where(rows.index % 10 > 0))
    groups = judge(frame, by=["age"]).segments["age"]["groups"]
    first, *_, last = groups
    assert (len(groups), last, groups[last]["cases"]) == (6, "(missing)", 300)
    assert groups[first]["cases"] == (frame.age < float(first.removeprefix("under "))).sum()


def test_copying_every_row_of_a_group_changes_no_test_or_interval():
    frame = orders(size=600, fails=True).assign(customer=np.arange(600) // 2)
    once, thrice = (
        judge(
            each, by=["region"], group="customer", threshold=0.3, scores=["new"], current="new=0.6"
        ).to_dict()
        for each in (frame, pd.concat([frame] * 3))
    )
    assert once["segments"]["region"]["p"] == pytest.approx(thrice["segments"]["region"]["p"])
    assert once["current"]["saving_ci"] == pytest.approx(thrice["current"]["saving_ci"])
    assert [each["psi"] for each in once["periods"]] == pytest.approx(
        [each["psi"] for each in thrice["periods"]]
    )


@pytest.mark.parametrize(
    ("period", "frequency"), [("week", "W"), ("month", "M"), ("quarter", "Q"), ("day", "D")]
)
def test_periods_agree_with_pandas(period, frequency):
    frame = orders()
    found = judge(frame, time="day", period=period, threshold=0.3).to_dict()["periods"]
    parts = frame.groupby(pd.to_datetime(frame.day).dt.to_period(frequency).dt.start_time)
    assert [each["start"] for each in found] == [str(start.date()) for start, _ in parts]
    assert all(
        counts(rows, rows.new >= 0.3).items() <= own.items()
        for own, (_, rows) in zip(found, parts, strict=True)
    )
    assert not any(each["changed"] for each in found)


def test_a_collapse_in_the_latest_month_is_the_headline_and_no_average_is_promised():
    found = judge(orders(fails=True), cost_fn=5, currency="€")
    assert found.verdict.startswith("new is best overall, but it changed in June 2026: recall fell")
    assert ("expect" in found.verdict, "old ≥" in found.verdict, found.recommended.changed_in) == (
        False,
        True,
        "June 2026",
    )
    assert found.volume == pytest.approx(3000 / 181 * 365.25 / 12)


def test_rows_with_no_label_yet_count_for_the_share_flagged_and_the_drift():
    frame = orders()
    is_june = frame.day >= "2026-06"
    frame = frame.assign(y=frame.y.where(~is_june), new=frame.new.where(~is_june, frame.new**0.5))
    june = judge(frame, scores=["new"], threshold=0.3, time="day").to_dict()["periods"][-1]
    assert (june["tp"], june["recall"], june["changes"]) == (0, None, ["flagged", "scores"])
    assert june["flagged"] == pytest.approx((frame.new[is_june] >= 0.3).mean())


def test_the_saving_over_the_current_rule_and_the_cases_that_change_sides():
    frame = orders()
    found = judge(frame, cost_fn=5, current={"old": 0.3}, volume="100 a day", currency="USD")
    before, after = frame.old >= 0.3, frame.new >= found.recommended.threshold
    costs = [np.mean(5 * frame.y * ~each + (1 - frame.y) * each) for each in (before, after)]
    current = found.current
    assert (current["cost"], current["saving_on_rows"]) == pytest.approx((costs[0], costs[0] - costs[1]))
    assert current["saving_ci"][0] < current["saving"] < current["saving_on_rows"] < current["saving_ci"][1]
    assert current["newly_flagged"]["positives"] == (after & ~before & (frame.y == 1)).sum()
    assert found.verdict.startswith("Switch to new")
    a_month = current["saving"] * 100 * 365.25 / 12
    assert f"saves {float(f'{a_month:.3g}'):,.0f} USD a month" in found.verdict


def test_a_rule_as_good_as_the_tuned_one_is_kept_unless_it_misses_a_target():
    kept, replaced = (judge(orders(), cost_fn=5, current="new=0.3", min_recall=each) for each in (None, 0.95))
    assert kept.verdict.startswith("Keep the current rule, new ≥ 0.3.")
    assert (kept.current["keep"], replaced.current["keep"]) == (True, False)


def test_a_number_a_day_is_a_cap():
    by_number, by_share = (
        judge(orders(), volume="2000 a day", max_flagged=each).recommended for each in ("100 a day", "5%")
    )
    assert by_number.threshold == by_share.threshold is not None


@pytest.mark.parametrize(
    ("change", "options", "words"),
    [
        ({"amount": -5}, {"cost_fn": "amount"}, 'has -5 in the column "amount"'),
        ({"amount": None}, {"cost_fp": "amount"}, 'has nothing in the column "amount"'),
        ({}, {"cost_fn": "amuont"}, "neither a number nor a column"),
        ({}, {"cost_fn": "y"}, "two roles"),
        ({}, {"by": ["id"]}, "would make 3,000 segments"),
        ({}, {"max_flagged": "50 a day"}, "takes a volume"),
        ({}, {"max_reviewed": "5%"}, "cost_review"),
        ({}, {"current": "older=0.5"}, "older"),
        ({}, {"period": "month", "plain": True}, "column of dates"),
    ],
)
def test_what_cannot_be_used_is_refused_by_name(change, options, words):
    frame = orders().assign(id=[f"T{n}" for n in range(3000)])
    for name, value in change.items():
        frame.loc[7, name] = value
    with pytest.raises(isoline.Refusal, match=words):
        judge(frame, **options)


@pytest.mark.parametrize("others", [0, None])
def test_an_amount_that_only_the_positives_have_ranks_no_case(others):
    frame = orders().assign(amount=lambda rows: rows.amount.where(rows.y == 1, others))
    found = judge(frame, cost_fn="amount", cost_fp=9)
    assert (list(found.models.name), found.rows) == (["old", "new"], 3000)
    assert any("cannot be known in advance" in each for each in found.notes)


@pytest.mark.parametrize("kind", ["score", "lower", "predicted", "confidence", "expected loss", "both costs"])
def test_the_rule_as_sql_and_as_python_flags_what_isoline_flags(kind):
    data = orders(size=500).rename(columns={"new": 'a"; drop {0}'}).assign(fee=lambda rows: rows.index % 4)
    name = 'a"; drop {0}'
    data[name] = data[name].round(2).where(data.index > 3, 1)
    data = data.assign(
        guess=np.where(data[name] > 0.5, "1", "0"), sure=np.maximum(data[name], 1 - data[name]).round(2)
    )
    options = {
        "score": {"scores": [name]},
        "lower": {"scores": [name], "lower_is_positive": [name], "positive": 0},
        "predicted": {"scores": ["guess"], "predicted": ["guess"]},
        "confidence": {"scores": ["sure"], "confidence_of": {"sure": "guess"}},
        "expected loss": {"scores": [name], "cost_fn": "amount", "cost_fp": 9},
        "both costs": {
            "scores": ["sure"],
            "confidence_of": {"sure": "guess"},
            "cost_fn": "amount",
            "cost_fp": "fee",
        },
    }[kind]
    result = judge(data, **options, resamples=0)
    model = result.project.evaluation_set.models[-1]
    with closing(sqlite3.connect(":memory:")) as database:
        data.to_sql("orders", database)
        for threshold in [None, *np.unique(model.scores)[1::7].tolist()]:
            code = rule_code(result.project, Rule(model.name, threshold))
            expected = model.flags(threshold).tolist()
            assert [bool(each) for (each,) in database.execute(f"SELECT {code.sql} FROM orders")] == expected
            assert np.broadcast_to(eval(code.python), len(data)).tolist() == expected
    assert (
        result.recommended.rule["sql"]
        == rule_code(result.project, Rule(result.recommended.model, result.recommended.threshold)).sql
    )


@pytest.mark.parametrize(
    ("change", "status"),
    [
        (lambda rows: rows, 0),
        (lambda rows: rows.assign(new=rows.old), 3),
        (lambda rows: rows.drop(columns="y"), 0),
        (lambda rows: rows.assign(y=None, new=rows.new**0.5), 3),
        (lambda rows: rows[rows.y == 0].head(12), 0),
    ],
)
def test_check_judges_the_saved_rule_and_exits_with_3_if_it_fails(change, status, tmp_path, capsys):
    result = judge(orders(), cost_fn=5)
    result.save(project := tmp_path / "rule.isoline")
    (new := change(orders(seed=1, size=1500))).to_csv(path := tmp_path / "july.csv", index=False)
    has_both = "y" in new and new.y.nunique() == 2
    assert run_command(["check", str(project), str(path), "--json"]) == status
    found = json.loads(capsys.readouterr().out)
    assert found["threshold"] == result.recommended.threshold
    assert found["flagged"] == pytest.approx((new.new >= found["threshold"]).mean())
    if has_both:
        assert counts(new, new.new >= found["threshold"]).items() <= found.items()
    if "y" not in new or new.y.isna().all():
        assert (found["holds"], found["recall"]) == (status == 0, None)


def test_all_of_it_is_saved_and_reported(tmp_path):
    options = {"cost_fn": "amount", "cost_fp": 9, "cost_review": 2, "current": "old=0.3", "by": ["region"]}
    judge(orders(size=900), **options, volume=5000, currency="€", max_reviewed="20 a day").save(
        saved := tmp_path / "a.isoline"
    )
    result = isoline.check(saved, orders(seed=1, size=400), report=tmp_path / "report.html")
    reopened = cold(result.project, tmp_path)
    for analysis in all_analyses()[:8]:
        assert plain(analysis.run(reopened)) == plain(analysis.run(result.project))
    report = (tmp_path / "report.html").read_text("utf-8")
    assert [
        each
        for each in ("Review a case when", "by region", "held steady", "The rule holds", "a month")
        if each not in report
    ] == []


def test_reload_keeps_the_rule_and_sets_it_against_a_new_best(tmp_path):
    orders().to_csv(path := tmp_path / "orders.csv", index=False)
    before = judge(path, cost_fn=5, plain=True).project
    orders(seed=1).assign(old=lambda rows: rows.new, new=lambda rows: rows.new[::-1].to_numpy()).to_csv(
        path, index=False
    )
    after = use_edits.keeping_the_rule(before, reloaded(before, no_progress))
    assert use_edits.operating_rule(after) == use_edits.operating_rule(before)
    assert decision.ANALYSIS.run(after).headline.startswith("Switch to old")


def test_a_runner_up_that_collapsed_is_named_though_the_best_is_steady():
    frame = orders(fails=True)
    frame["steady"] = frame.y * 5 + np.random.default_rng(1).normal(size=len(frame))
    found = judge(frame, scores=["steady", "new"], cost_fn=5)
    assert (found.recommended.model, found.recommended.changed_in) == ("steady", None)
    assert found.notes[0].startswith("new got worse in June 2026: recall fell")


def test_a_failed_check_takes_over_the_verdict_until_the_rule_changes():
    project = example("check")
    failed = decision.ANALYSIS.run(project)
    assert "no longer holds on orders-july.csv" in failed.headline
    assert failed.evidence == "check"
    assert decision.ANALYSIS.run(edits.set_miss_cost(project, Fraction(900))).headline.startswith("Use new")


def test_an_expected_loss_is_calibrated_through_the_model_that_it_was_made_from():
    project = example("amounts")
    assert project.current_model.name == "new × amount"
    assert calibration.ANALYSIS.run(project).headline.startswith("new: mean predicted risk")


def test_one_huge_amount_that_is_caught_does_not_swell_the_cost_on_new_cases():
    frame = orders()
    amount = np.full(len(frame), 5.0)
    amount[(frame.new * frame.y).argmax()] = 1e5
    frame = frame.assign(amount=amount, new=frame.new * 7)
    with_it, without = (judge(frame, scores=["new"], cost_fn=each).recommended for each in ("amount", 5))
    assert with_it.cost_out_of_bag == pytest.approx(without.cost_out_of_bag, rel=0.05)


def test_tiny_segments_do_not_set_the_fairness_on_screen_and_the_gap_allows_for_its_choice():
    # By site: positives caught and missed, and negatives flagged and cleared.
    sites = {"a": (80, 20, 10, 90), "b": (50, 50, 10, 90), "c": (1, 2, 0, 3)}
    cells = ((1, 1), (1, 0), (0, 1), (0, 0))
    rows = [
        (site, *cell)
        for site, counts in sites.items()
        for cell, count in zip(cells, counts, strict=True)
        for _ in range(count)
    ]
    frame = pd.DataFrame(rows, columns=["site", "y", "s"])
    result = isoline.evaluate(frame, label="y", scores="s", threshold=1, by="site", resamples=0)
    assert result.to_dict()["segments"]["site"]["parity_ratio"] == pytest.approx((1 / 6) / (90 / 200))
    finding = segments.ANALYSIS.run(result.project)
    assert [each.value for each in finding.key_figures[1:]] == ["0.67", "0.30"]
    assert "parity ratio is 0.37" in finding.notes[0]
    # Two rates in each of three pairs.
    high, low = (binomtest(hits, 100).proportion_ci(1 - 0.05 / 6, "wilson") for hits in (80, 50))
    assert f"from {100 * (0.3 - np.hypot(0.8 - high.low, low.high - 0.5)):.1f} to" in finding.sentences[0]
