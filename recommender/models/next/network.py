"""A softmax over a user's candidates, from one hidden layer on each one's signals."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Self

import numpy as np

from loader.core.packed import Array

HIDDEN = 32
EPOCHS = 8
BATCH = 64
RATE = 0.01


@dataclass(frozen=True, eq=False)
class Network:
    centre: Array  # of the signals
    spread: Array
    inner: Array  # signals × HIDDEN
    biases: Array
    outer: Array
    direct: Array  # each signal's weight beside the hidden layer

    @classmethod
    def fit(cls, signals: Array, chosen: Array, guess: Array, rng: np.random.Generator) -> Self:
        """By Adam, from examples × candidates × signals, and the candidate that came next in each.

        It starts as the linear model whose weights are `guess`.
        """
        width = len(guess)
        centre, spread = np.zeros(width, np.float32), np.ones(width, np.float32)
        if len(sample := signals[:: 1 + len(signals) // 2000].reshape(-1, width)):
            centre, spread = sample.mean(axis=0), sample.std(axis=0) + 0.1
        inner = rng.standard_normal((width, HIDDEN), np.float32) / width**0.5
        network = cls(
            centre, spread, inner, np.zeros(HIDDEN, np.float32), np.zeros(HIDDEN, np.float32), guess * spread
        )

        weights = network.inner, network.biases, network.outer, network.direct
        means, squares = ([np.zeros_like(each) for each in weights] for _ in range(2))
        steps = EPOCHS * (len(chosen) // BATCH)
        for step in range(1, steps + 1):
            batch = rng.integers(len(chosen), size=BATCH)
            rate = RATE * min(step / 20, 1) * (1 - step / steps)
            gradients = network.gradients(signals[batch], chosen[batch])
            for weight, mean, square, gradient in zip(weights, means, squares, gradients, strict=True):
                mean += 0.1 * (gradient - mean)
                square += 0.01 * (gradient**2 - square)
                weight -= rate * mean / (np.sqrt(square / (1 - 0.99**step)) + 1e-8)
        return network

    def chances(self, signals: Array) -> Array:
        """Users × candidates. Each row sums to 1."""
        return self._forward(signals)[2]

    def gradients(self, signals: Array, chosen: Array) -> tuple[Array, ...]:
        """Of the log loss, by `inner`, `biases`, `outer` and `direct`."""
        inputs, hidden, errors = self._forward(signals)
        errors[np.arange(len(chosen)), chosen] -= 1
        errors = errors.ravel()
        passed = (hidden > 0) * errors[:, None]
        return (
            inputs.T @ passed * self.outer,
            passed.sum(axis=0) * self.outer,
            errors @ hidden,
            errors @ inputs,
        )

    def _forward(self, signals: Array) -> tuple[Array, Array, Array]:
        inputs = (signals.reshape(-1, len(self.centre)) - self.centre) / self.spread
        hidden = np.maximum(inputs @ self.inner + self.biases, 0)
        logits = (hidden @ self.outer + inputs @ self.direct).reshape(len(signals), -1)
        odds = np.exp(np.maximum(logits - logits.max(axis=1, keepdims=True), -30))
        return inputs, hidden, odds / odds.sum(axis=1, keepdims=True)
