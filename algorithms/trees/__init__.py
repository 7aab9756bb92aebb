"""Decision trees and random forests. Read impurity.py, decision_tree.py and forest.py first."""

from algorithms.trees.decision_tree import DecisionTree
from algorithms.trees.forest import RandomForest
from algorithms.trees.tree import Tree

__all__ = ["DecisionTree", "RandomForest", "Tree"]
