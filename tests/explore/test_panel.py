import numpy as np
import pytest

import mlhelpers as ml
from mlhelpers.explore.panel import Panel


def test_redraw_matches_fresh_figure():
    panel = Panel()
    panel.render(ml.plot.tally(list("AAB")))
    np.testing.assert_array_equal(
        panel.render(ml.plot.tally(list("ABB"))), ml.plot.tally(list("ABB")).image()
    )


@pytest.mark.parametrize("seed", range(3))
def test_redraw_never_cuts_off_a_label(seed):
    rng, panel = np.random.default_rng(seed), Panel()
    for _ in range(8):
        values = {"W" * rng.integers(1, 12): 10.0 ** rng.integers(-2, 7), "b": rng.normal()}
        panel.render(figure := ml.plot.bars(values, "value"))
        drawn, (width, height) = figure.get_tightbbox(), figure.get_size_inches()
        assert 0 < drawn.x0 < drawn.x1 < width
        assert 0 < drawn.y0 < drawn.y1 < height
