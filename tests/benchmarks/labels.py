"""Scores the labels that a fit found against the generator's masks. In both, 0 is no object."""

import numpy as np

from generated import Image
from surfaces import Array


def shared_pixels(true: Image, found: Image) -> Array:
  """How many pixels have each pair of a true label, by rows, and a found one."""
  table = np.zeros((true.max() + 1, found.max() + 1))
  np.add.at(table, (true.ravel(), found.ravel()), 1)
  return table


def pair_scores(table: Array) -> Array:
  """The F-measure of each true object, by rows, against each found one."""
  sizes = table.sum(axis=1)[1:, None] + table.sum(axis=0)[1:]
  return np.asarray(2 * table[1:, 1:] / sizes.clip(1))


def overlap_f(table: Array) -> float:
  """The F-measure over the objects' pixels, once true and found objects are paired one to one.

  The best pairs are taken first. That is the best pairing unless the labels are poor.
  """
  scores, matched = pair_scores(table), 0.0
  while scores.any():
    row, column = np.unravel_index(scores.argmax(), scores.shape)
    matched += table[row + 1, column + 1]
    scores[row, :] = scores[:, column] = 0
  return float(2 * matched / (table[1:].sum() + table[:, 1:].sum()))
