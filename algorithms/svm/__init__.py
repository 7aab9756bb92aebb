"""Support vector machines. Start reading at `classifier`."""

from algorithms.errors import NotSeparableError
from algorithms.svm.classifier import SVM
from algorithms.svm.kernels import scale_gamma
from algorithms.svm.machine import BinaryMachine

__all__ = ["SVM", "BinaryMachine", "NotSeparableError", "scale_gamma"]
