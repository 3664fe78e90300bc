"""The local classifier: logistic regression on colour, texture and place, and their products."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from hvgui.base.arrays import Floats, Ints
from hvgui.inference.blur import gaussian_blur
from hvgui.inference.grids import block_means, resize_by_area

SITES = 64
FEATURES = 25
PRODUCTS = (FEATURES + 1) * (FEATURES + 2) // 2
STEPS = 1500
_BATCH = 512
_DECAY = 1e-3
_XYZ_FROM_RGB = np.array(
    [
        [0.412453, 0.357580, 0.180423],
        [0.212671, 0.715160, 0.072169],
        [0.019334, 0.119193, 0.950227],
    ],
    np.float32,
)
_WHITE = np.array([0.95047, 1, 1.08883], np.float32)  # D65


def lab_from_rgb(rgb: Floats) -> Floats:
    """Return the CIELAB colours of sRGB ones from 0 to 1. Both are (3, rows, columns)."""
    linear = np.where(rgb > 0.04045, ((rgb + 0.055) / 1.055) ** 2.4, rgb / 12.92)
    xyz = np.tensordot(_XYZ_FROM_RGB / _WHITE[:, None], linear, axes=1)
    x, y, z = np.where(xyz > 0.008856, np.cbrt(xyz), 7.787 * xyz + 16 / 116)
    return np.array([116 * y - 16, 500 * (x - y), 200 * (y - z)])


def site_features(picture: Floats) -> Floats:
    """Return features (sites, 25), row by row, for colours (rows, columns, 3) from 0 to 1.

    Six are of colour and two of place. The rest are texture: how strong an edge or a spot is, on
    average, near the site. The finest is measured before the picture is reduced to the sites.
    """
    fine = lab_from_rgb(resize_by_area(picture.transpose(2, 0, 1), (2 * SITES, 2 * SITES)))
    lab = block_means(fine, 2)
    colour = [*gaussian_blur(lab, 1), *gaussian_blur(lab, 4)]
    orders = (0, 1), (1, 0), (0, 2), (1, 1), (2, 0)
    edges = [np.abs(gaussian_blur(lab[0], sigma, order)) for sigma in (0.7, 2) for order in orders]
    grain = block_means(np.abs([*np.gradient(fine[0]), fine[0] - gaussian_blur(fine[0], 1)]), 2)
    mottle = block_means(np.hypot(*(fine[1:] - gaussian_blur(fine[1:], 2))), 2)
    texture = [
        *gaussian_blur(np.array([*edges, mottle]), 2),
        *gaussian_blur(grain, 1.5),
        *gaussian_blur(grain, 6),
    ]
    down, across = np.mgrid[:SITES, :SITES] / (SITES - 1)
    features = [*colour, *np.log(np.add(texture, 0.05)), down, np.abs(across - 0.5)]
    return np.array(features, np.float32).reshape(FEATURES, -1).T


@dataclass(frozen=True, eq=False)
class SiteClassifier:
    """A logistic regression on the products of a site's standardised features."""

    mean: Floats
    spread: Floats
    weights: Floats  # (products, labels)

    def products(self, features: Floats) -> Floats:
        """Return the pairwise products of the standardised features and a 1, (sites, products).

        The features are clipped, for pictures unlike any seen.
        """
        z = np.ones((FEATURES + 1, len(features)), np.float32)
        z[1:] = ((features - self.mean) / self.spread).clip(-4, 4).T
        return np.concatenate([z[index] * z[index:] for index in range(len(z))]).T

    def probabilities(self, features: Floats) -> Floats:
        """Return each label's probability at each site, (sites, labels)."""
        return _softmax(self.products(features) @ self.weights.astype(np.float32))


def _softmax(scores: Floats) -> Floats:
    odds = np.exp(scores - scores.max(axis=1, keepdims=True))
    value: Floats = odds / odds.sum(axis=1, keepdims=True)
    return value


def fit_sites(features: Floats, labels: Ints, count: int) -> Iterator[SiteClassifier]:
    """Fit the classifier by Adam on random batches, and yield it after each step.

    The rate falls to nothing by the last step.
    """
    weights = np.zeros((PRODUCTS, count), np.float32)
    random = np.random.default_rng(0)
    classifier = SiteClassifier(features.mean(axis=0), features.std(axis=0) + 1e-3, weights)
    momentum = np.zeros_like(weights)
    mean_square = np.zeros_like(weights)
    for step in range(1, STEPS + 1):
        batch = random.integers(len(labels), size=_BATCH)
        x = classifier.products(features[batch])
        error = _softmax(x @ weights) - np.eye(count, dtype=np.float32)[labels[batch]]
        gradient = x.T @ error / _BATCH + _DECAY * weights
        momentum = 0.9 * momentum + 0.1 * gradient
        mean_square = 0.99 * mean_square + 0.01 * gradient**2
        rate = 0.02 * (1 - step / STEPS)
        root_mean_square = np.sqrt(mean_square / (1 - 0.99**step))
        weights = weights - rate * momentum / (root_mean_square + 1e-8)
        yield SiteClassifier(classifier.mean, classifier.spread, weights)


def evidence(probabilities: Floats) -> Floats:
    """Return the tree's input at each site, (2L + 1, 64, 64), from probabilities (sites, L).

    The channels are the local log odds, the picture's gist, and a 1.
    """
    logs = np.log(probabilities + 0.01)
    gist = np.broadcast_to(3 * np.sqrt(probabilities.mean(axis=0)), probabilities.shape)
    log_odds = logs - logs.mean(axis=1, keepdims=True)
    channels = np.hstack([log_odds, gist, np.ones_like(logs[:, :1])])
    return channels.T.reshape(-1, SITES, SITES)
