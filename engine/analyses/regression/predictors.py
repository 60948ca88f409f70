"""How each kind of model predicts the cases, in training and held out, a block at a time."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from engine.analyses.regression.cases import RegressionCases
from engine.arrays import Floats, Ints, Mask
from engine.blocks import blocks
from engine.learning.regression.curve_fits import Family, Form, family_of
from engine.learning.regression.linear_terms import LinearFit
from engine.learning.regression.points import Predict
from engine.learning.sums import Sum, summed
from engine.progress import Progress, part
from engine.sorting import stable_order


@dataclass(frozen=True, eq=False)
class Predictor:
    """Several models' predictions of some cases, which are never all held at once."""

    predict: Predict
    width: int
    """The numbers that it works with for each case."""
    cases: Ints | None = None
    """Those that it may predict, in its quickest order. None is all of them."""

    def summed(self, term: Callable[[Ints, Floats], Sum], among: Mask, progress: Progress) -> Sum | None:
        """The sum of a term for each block of the marked cases and their predictions. None without cases."""

        def places(block: slice) -> Ints:
            if self.cases is None:
                return np.flatnonzero(among[block]) + int(block.start)
            return self.cases[block][among[self.cases[block]]]

        @np.errstate(over="ignore", invalid="ignore")
        def of_block(block: slice) -> Sum:
            own = places(block)
            return term(own, self.predict(own))

        is_wanted = among if self.cases is None else among[self.cases]
        wanted = [block for block in blocks(len(is_wanted), 2 * self.width) if is_wanted[block].any()]
        with np.errstate(over="ignore", invalid="ignore"):
            return summed(of_block, wanted, progress) if wanted else None


@dataclass(frozen=True, eq=False)
class Predictions:
    """Those of several models, such as the polynomials of every degree."""

    fitted: Predictor
    rounds: Sequence[Callable[[Progress], Predictor]]
    """Each makes fits, and predicts cases that those did not see. No two predict the same case."""


def of_curves(
    cases: RegressionCases, form: Form, complexities: Sequence[int], progress: Progress
) -> tuple[Family, Predictions]:
    """The fits of one form to all the cases, and their predictions."""
    points = cases.points
    width = max(len(complexities), max(complexities) + 1 if form is Form.POLYNOMIAL else 1)

    def predictor(own: Family, order: Ints | None) -> Predictor:
        at = own.curves(complexities)
        return Predictor(lambda places: at(points.x[places]), width, order)

    def leaving_one_out(progress: Progress) -> Predictor:
        return Predictor(family.held_out(complexities, progress), width, family.order)

    def in_round(learned: Mask, scored: Mask, progress: Progress) -> Predictor:
        known = points.take(learned, part(progress, 0, 0.1))
        own = family_of(form, known, max(complexities), part(progress, 0.1, 0.9))
        places = np.flatnonzero(scored)
        if own.order is not None:
            places = places[stable_order(points.x[places], progress=part(progress, 0.9, 1))]
        return predictor(own, places)

    family = family_of(form, points, max(complexities), progress)
    return family, Predictions(predictor(family, family.order), _rounds(cases, leaving_one_out, in_round))


def of_linear_fit(cases: RegressionCases, model: LinearFit) -> Predictions:
    """The predictions of the linear regression on all the cases."""
    design = cases.design
    assert design is not None
    columns = design.columns

    def predictor(own: LinearFit, places: Ints | None) -> Predictor:
        return Predictor(lambda block: own(columns[block])[None], own.parameters, places)

    def held_out(block: Ints) -> Floats:
        return model.held_out(columns[block], cases.y[block], cases.weights[block])[None]

    def in_round(learned: Mask, scored: Mask, progress: Progress) -> Predictor:
        own = LinearFit(columns[learned], design.powers, cases.y[learned], cases.weights[learned], progress)
        return predictor(own, np.flatnonzero(scored))

    rounds = _rounds(cases, lambda _: Predictor(held_out, model.parameters), in_round)
    return Predictions(predictor(model, None), rounds)


def of_column(predicted: Floats) -> Predictions:
    """Another model's predictions, which are taken to be held out."""
    predictor = Predictor(lambda places: predicted[places][None], 1)
    return Predictions(predictor, [lambda _: predictor])


def _rounds(
    cases: RegressionCases,
    leaving_one_out: Callable[[Progress], Predictor],
    in_round: Callable[[Mask, Mask, Progress], Predictor],
) -> list[Callable[[Progress], Predictor]]:
    rounds = cases.holdout.rounds
    return [leaving_one_out] if rounds is None else [partial(in_round, *each) for each in rounds]
