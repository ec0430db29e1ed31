import math

import pytest
from brain_bench import Bench

from lurker import BadValueError
from lurker.brains import best_selector, curve, state


def itself(value):
    return value


@pytest.mark.parametrize(
    ("shape", "scores"),
    [
        ("linear", [0.25, 0.5, 0.75]),
        ("quadratic", [0.0625, 0.25, 0.5625]),
        ("root", [0.5, 0.7071, 0.8660]),
        ("logistic", [0.0701, 0.5, 0.9299]),
        ("step", [0, 0, 0]),
        (lambda share: share**3, [0.0156, 0.125, 0.4219]),
    ],
)
def test_shapes_run_from_the_first_point_to_the_next_whichever_way_that_is(shape, scores):
    expected = pytest.approx([0, 0, *scores, 1, 1], abs=1e-4)
    rising = curve(itself, (10, 0), (50, 1), shape=shape)
    falling = curve(itself, (50, 0), (10, 1), shape=shape)
    assert [rising(at) for at in (-math.inf, 10, 20, 30, 40, 50, 99)] == expected
    assert [falling(at) for at in (math.inf, 50, 40, 30, 20, 10, -9)] == expected


def test_many_points_make_a_peak_and_no_measure_has_a_score_of_its_own():
    peak = curve(itself, (0, 0), (4, 2), (12, 1), missing=-1)
    assert [peak(at) for at in (2, 4, 8, 20, None)] == [1, 2, 1.5, 1, -1]


def test_curves_multiply_and_a_zero_spares_the_rest():
    half = curve(itself, (0, 0), (10, 1))
    assert (3 * half * half * (lambda value: value))(5) == 3.75
    assert (half * (lambda value: 1 / value))(0) == 0


def test_curves_score_a_best_selector():
    def health(bench):
        return bench.answers["health"]

    fear = curve(health, (80, 0), (20, 1), shape="quadratic")
    brain = best_selector((0.9 * fear, state("flee")), (0.3, state("fight")))
    assert str(brain).startswith("best_selector (0.9 * curve of health, 0.3)")
    bench, states = Bench(brain), []
    for level in (100, 50, 40):
        bench.think(health=level)
        states.append(bench.state)
    assert states == ["fight", "fight", "flee"]


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: curve(itself, (0, 1)), "two or more"),
        (lambda: curve(itself, 0, 100), "two or more"),
        (lambda: curve(itself, (0, 0), (0, 1)), "all rise or all fall"),
        (lambda: curve(itself, (0, 0), (2, 1), (1, 0)), "all rise or all fall"),
        (lambda: curve(itself, (0, 0), (1, math.nan)), "score of a curve's point"),
        (lambda: curve(itself, (0, 0), (1, 1), shape="logistik"), "Did you mean 'logistic'"),
        (lambda: curve(5, (0, 0), (1, 1)), "must be a function"),
        (lambda: curve(itself, (0, 0), (1, 1))(math.nan), "The measure itself"),
        (lambda: curve(itself, (0, 0), (1, 1)) * "2", "factor"),
    ],
)
def test_mistakes_are_named(make, words):
    with pytest.raises(BadValueError, match=words):
        make()
