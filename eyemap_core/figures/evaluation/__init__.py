"""The figures of a model's evaluation."""

from .decisions import class_bars, confusion_matrix, people_by_probability, radar
from .ranking import auc_intervals, calibration_curve, f1_by_classifier, f1_by_view, roc_curves
from .training import importance_bars, loss_curves, slice_plot, training_curves
