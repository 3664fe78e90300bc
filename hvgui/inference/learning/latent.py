"""A template for each class, at a hidden place: EM when warm, and the latent SVM when cold.

Patches are (places, examples, pixels), and w holds one template after another. Of places that tie
at T = 0, the first is taken.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from hvgui.base.arrays import Floats, Ints, Mask
from hvgui.base.progress import finish
from hvgui.inference.learning import convex
from hvgui.inference.numerics import tempered_maximum


def patches_of(images: Floats, shape: tuple[int, int]) -> Floats:
    """Return every window of images (examples, rows, columns) as patches, row by row."""
    windows = sliding_window_view(images, shape, axis=(1, 2))
    return windows.reshape(len(images), -1, shape[0] * shape[1]).swapaxes(0, 1).copy()


def scores(w: Floats, patches: Floats) -> Floats:
    """Return s(y, h), as (places, classes, examples)."""
    products = patches.reshape(-1, patches.shape[2]) @ w.reshape(-1, patches.shape[2]).T
    return products.reshape(*patches.shape[:2], -1).swapaxes(1, 2)


def predict(w: Floats, patches: Floats, temperature: float) -> Ints:
    """Return each example's best class, with its place summed or maximised out as T says."""
    s = np.ascontiguousarray(scores(w, patches))
    class_scores = tempered_maximum(s, temperature)[0] if temperature else s.max(axis=0)
    value: Ints = class_scores.argmax(axis=0)
    return value


@dataclass(frozen=True, eq=False)
class _PlacedOutputs:
    """The `Outputs` (class, place), whose features are one patch in one class's block of w.

    Writing ψ out would take the patches many times over, mostly as zeros.
    """

    patches: Floats  # (pixels, places, examples)
    filled: Floats  # the true outputs' features, (size, examples)

    @property
    def size(self) -> int:
        return len(self.filled)

    def scores(self, w: Floats) -> Floats:
        pixels, _, examples = self.patches.shape
        raw = w.reshape(-1, pixels) @ self.patches.reshape(pixels, -1)
        value: Floats = raw.reshape(-1, examples) - w @ self.filled
        return value

    def total(self, q: Floats) -> Floats:
        flat = self.patches.reshape(len(self.patches), -1)
        by_class = q.reshape(-1, flat.shape[1]) @ flat.T
        value: Floats = by_class.ravel() - self.filled @ q.sum(axis=0)
        return value

    def scatter(self, q: Floats) -> Floats:
        """Return the scatter of each class's patches, plus that of the classes' means."""
        pixels, places, examples = self.patches.shape
        by_class = q.reshape(-1, places, examples)
        masses = by_class.sum(axis=1)
        means = np.einsum("yhi,phi->ypi", by_class, self.patches)
        means /= np.maximum(masses, 1e-300)[:, None]
        shares = masses / masses.sum(axis=0)
        weighted = (means * np.sqrt(masses * shares)[:, None]).reshape(self.size, examples)
        scatter: Floats = -weighted @ weighted.T
        # A class may hold nearly all of q, so its own block is summed with nothing to cancel.
        rival_shares = (1 - np.eye(len(masses))) @ shares
        for label, mean in enumerate(means):
            centred = (self.patches - mean[:, None]).reshape(pixels, -1)
            within = (centred * by_class[label].ravel()) @ centred.T
            between = (mean * (masses[label] * rival_shares[label])) @ mean.T
            block = slice(label * pixels, (label + 1) * pixels)
            scatter[block, block] = within + between
        return scatter


@dataclass(frozen=True, eq=False)
class Templates:
    """A `HiddenModel` with the 0-1 loss. Its filling is q (places, examples)."""

    patches: Floats
    labels: Ints
    c: float
    temperature: float
    margin: float
    classes: int = 2

    @cached_property
    def _by_pixel(self) -> Floats:
        """Return the patches as (pixels, places, examples), over which sums are quickest."""
        return np.ascontiguousarray(self.patches.transpose(2, 0, 1))

    @cached_property
    def _is_true_class(self) -> Mask:
        return np.equal.outer(np.arange(self.classes), self.labels)

    def _true_scores(self, w: Floats) -> Floats:
        """Return the scores of each example's true class, (places, examples)."""
        own = w.reshape(self.classes, -1)[self.labels]
        value: Floats = np.einsum("phi,ip->hi", self._by_pixel, own)
        return value

    @cached_property
    def _losses(self) -> Floats:
        """Return the margin asked of each output, as (classes × places, examples)."""
        value: Floats = self.margin * np.repeat(~self._is_true_class, len(self.patches), axis=0)
        return value

    def _convex(self, q: Floats) -> convex.Problem:
        """Return the convex problem that is left when the true classes' places follow q."""
        filled = self._is_true_class[:, None] * np.einsum("hi,phi->pi", q, self._by_pixel)
        outputs = _PlacedOutputs(self._by_pixel, filled.reshape(-1, len(self.labels)))
        return convex.Problem(outputs, self._losses, c=self.c, temperature=self.temperature)

    def impute(self, w: Floats) -> Floats:
        return tempered_maximum(self._true_scores(w), self.temperature)[1]

    def refit(self, hidden: Floats, w: Floats) -> Floats:
        return finish(convex.minimise(self._convex(hidden), tolerance=1e-7, start=w)).w

    def bound(self, hidden: Floats, w: Floats) -> float:
        entropy = -np.vdot(hidden, np.log(np.maximum(hidden, 1e-300)))
        return self._convex(hidden).objective(w) - self.c * self.temperature * float(entropy)

    def example_losses(self, w: Floats) -> Floats:
        """Return what each example adds to J over C, with the place summed or maximised out."""
        every = scores(w, self.patches).swapaxes(0, 1).reshape(self._losses.shape)
        over_all, _ = tempered_maximum(every + self._losses, self.temperature)
        over_true_class, _ = tempered_maximum(self._true_scores(w), self.temperature)
        return over_all - over_true_class

    def objective(self, w: Floats) -> float:
        """Return J(w), which is the bound where it touches."""
        return self.bound(self.impute(w), w)


class Costs(NamedTuple):
    """Six costs of one example, with the 0-1 loss.

    Always loss ≤ ramp ≤ hinge. With H places, the likelihood is within 1 + ln H of the hinge.
    """

    likelihood: Floats  # −ln P(y_i | x)
    soft_hinge: Floats  # the same with the loss added to the scores: T = 1, m = 1
    hinge: Floats
    risk: Floats  # ln Σ exp(Δ) P(y | x)
    ramp: Floats
    loss: Floats  # of the top-scoring (y, h)


def costs(own: Floats, rival: Floats) -> Costs:
    """Return the costs, from the scores of the true class and of the other.

    The places are on the first axis.
    """
    sum_own, _ = tempered_maximum(own, temperature=1)
    sum_rival, _ = tempered_maximum(rival, temperature=1)
    top_own, _ = tempered_maximum(own, temperature=0)
    top_rival, _ = tempered_maximum(rival, temperature=0)
    sum_all = np.logaddexp(sum_own, sum_rival)
    sum_augmented = np.logaddexp(sum_own, sum_rival + 1)
    top = np.maximum(top_own, top_rival)
    top_augmented = np.maximum(top_own, top_rival + 1)
    wrong = (top_rival > top_own).astype(float)
    return Costs(
        likelihood=sum_all - sum_own,
        soft_hinge=sum_augmented - sum_own,
        hinge=top_augmented - top_own,
        risk=sum_augmented - sum_all,
        ramp=top_augmented - top,
        loss=wrong,
    )
