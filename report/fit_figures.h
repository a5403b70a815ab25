// The pictures of the page of `fit`. They need no report, so they can be drawn before there is one.
#ifndef ATREST_REPORT_FIT_FIGURES_H_
#define ATREST_REPORT_FIT_FIGURES_H_

#include "report/comparison.h"
#include "report/confidence_section.h"
#include "scene/estimate.h"

typedef struct {
  const Observation* observation;
  const Estimate* estimate;  ///< has the poses before physics
  const Model* model;        ///< the one that is written, with its visuals
  const Affine* after;       ///< per object, its pose when the last simulation ended
} FitStates;

typedef struct {
  const char *observed, *overlay, *error;  ///< addresses of its pictures
  Errors *before, *after;                  ///< as in a Comparison
} ViewFigures;

typedef struct {
  FitStates states;
  ViewFigures* views;
  const char* sides[SIDE_COUNT];  ///< from draw_seen_surface
  const char* scenery;            ///< from draw_scenery
  const char* physics;            ///< the markup from page_before_and_after
  const char* labels;             ///< that from add_labels_section; may be empty
} FitFigures;

FitFigures fit_figures_draw(Arena* arena, FitStates states, int threads);

#endif  // ATREST_REPORT_FIT_FIGURES_H_
