"""A neural network with one hidden layer, trained by backpropagation.

    hidden = tanh(W₁ x + b₁)        P(class | x) = softmax(W₂ hidden + b₂)

Gradient descent with momentum lowers the mean of −log P(yᵢ | xᵢ), plus
alpha ‖W‖² / 2n. Every array here has one column for each point.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike


@dataclass
class NeuralNetwork:
    n_hidden: int = 12
    n_steps: int = 200
    learning_rate: float = 0.5
    momentum: float = 0.9
    alpha: float = 0.01  # the larger, the smaller the weights and the smoother the boundary
    random_state: int = 0

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        X = np.array(X, float)
        self.classes_, codes = np.unique(y, return_inverse=True)
        targets = np.eye(len(self.classes_))[:, codes]
        self.mean_, self.unit_ = X.mean(axis=0), np.where(np.ptp(X, axis=0) > 0, X.std(axis=0), 1)
        inputs = self.standardised(X)

        # Hidden units that started alike would stay alike.
        rng = np.random.default_rng(self.random_state)
        W1 = rng.normal(size=(self.n_hidden, len(inputs))) / np.sqrt(len(inputs))
        b1 = rng.normal(size=(self.n_hidden, 1))
        W2 = np.zeros((len(targets), self.n_hidden))
        b2 = np.zeros((len(targets), 1))
        self.parameters_ = [W1, b1, W2, b2]

        velocities = [np.zeros_like(parameter) for parameter in self.parameters_]
        for _ in range(self.n_steps):
            gradients = self.backward(inputs, targets)
            for parameter, velocity, gradient in zip(self.parameters_, velocities, gradients, strict=True):
                velocity *= self.momentum
                velocity -= self.learning_rate * gradient / len(X)
                parameter += velocity
        return self

    def standardised(self, X: ArrayLike) -> np.ndarray:
        return ((np.array(X, float) - self.mean_) / self.unit_).T

    def forward(self, inputs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        W1, b1, W2, b2 = self.parameters_
        hidden = np.tanh(W1 @ inputs + b1)
        scores = W2 @ hidden + b2
        odds = np.exp(scores - scores.max(axis=0))
        return hidden, odds / odds.sum(axis=0)

    def backward(self, inputs: np.ndarray, targets: np.ndarray) -> list[np.ndarray]:
        """The gradient of the summed loss for each parameter, by the chain rule."""
        W1, _, W2, _ = self.parameters_
        hidden, probabilities = self.forward(inputs)
        output_error = probabilities - targets
        hidden_error = (W2.T @ output_error) * (1 - hidden**2)
        return [
            hidden_error @ inputs.T + self.alpha * W1,
            hidden_error.sum(axis=1, keepdims=True),
            output_error @ hidden.T + self.alpha * W2,
            output_error.sum(axis=1, keepdims=True),
        ]

    def predict_proba(self, X: ArrayLike) -> np.ndarray:
        _, probabilities = self.forward(self.standardised(X))
        return probabilities.T

    def predict(self, X: ArrayLike) -> np.ndarray:
        return self.classes_[self.predict_proba(X).argmax(axis=1)]
