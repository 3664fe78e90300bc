"""Learning the seven weights with the structured perceptron."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from hvgui.base.arrays import Floats
from hvgui.inference.learning import structured
from hvgui.inference.motion.hierarchy import LEVELS, Hierarchy, Solution

NO_PRIOR = np.r_[1.0, 1.0, np.zeros(1 + LEVELS)]
_STEPS = np.r_[0.2, 0.2, 0.002, np.full(LEVELS, 0.02)]

Example = tuple[Hierarchy, Solution]


class Motion:
    """The hierarchy as a `StructuredModel`.

    Its score is minus the energy per leaf, and its loss is the leaves' mean endpoint error.
    """

    def guess(self, w: Floats, example: Example, margin: float = 0.0) -> structured.Guess:
        """Return the hierarchy's quick solution, as a learner sees it. The margin must be 0."""
        if margin:
            raise NotImplementedError("The hierarchy has no loss-augmented search.")
        hierarchy, truth = example
        *_, solution = hierarchy.quick_solutions(w)
        excess = (hierarchy.features(truth) - hierarchy.features(solution)) / truth[0][0].size
        return structured.Guess(excess, float(np.hypot(*(solution[0] - truth[0])).mean()))


def _project_weights(w: Floats) -> Floats:
    """Return w with no weight negative, scaled so that the data's two add up to 2.

    Only the weights' ratios matter.
    """
    w = w.clip(0)
    value: Floats = 2 * w / w[:2].sum() if w[:2].any() else np.r_[NO_PRIOR[:2], w[2:]]
    return value


def learn(examples: Sequence[Example], updates: int) -> Iterator[structured.Update]:
    """Run the perceptron from no prior, averaging the later half, and yield each update."""
    epochs = math.ceil(updates / len(examples))
    order = structured.shuffled_order(len(examples), epochs)[:updates]
    return structured.perceptron(
        Motion(),
        (examples[index] for index in order),
        start=NO_PRIOR,
        step=_STEPS,
        project=_project_weights,
        burn_in=updates // 2,
    )
