// The tuning constants of light shapes. solver/tuning.h explains their units.
#ifndef ATREST_SOLVER_LIGHT_TUNING_H_
#define ATREST_SOLVER_LIGHT_TUNING_H_

// ---- Few small hulls

// The surface of the full shape has this many samples, of which the second count draws the light
// one towards it.
static const int kLightSamples = 2500, kGuidingSamples = 600;
// So many rays tell how open each sample lies.
static const int kOpennessRays = 4;
// Its weight is the square of their share that leaves the body. Under this, it guides no fit.
static const double kLeastGuideWeight = 0.1;
// Merged hulls may cover that surface to this root mean square depth [detail]. Most of that lies in
// a few hollows, so the mean distance after their fit is far less.
static const double kDeepestMerge = 9;
// No merged hull may have a longer stretch of an edge at the second depth in empty space [noise].
static const double kMostMergedStray = 16, kMergedStrayDepth = 4.5;
// Nor may it fill empty space at that depth over a larger area than a square of this side [noise],
// as it would the hole of a handle.
static const double kMostFilledSide = 14;
// A hull has the first number of vertices, and its share of the second, but at most the third,
// which is what MJX advises.
static const int kLeastLightVertices = 9, kSharedLightVertices = 70, kMostLightVertices = 32;
// A light shape is too far off if its fit is worse by the first of these [noise] or by the second
// [m], or if the full shape's surface lies on average the third away from its own [detail].
static const double kMostLightLoss = 1, kLargestLightLoss = 1.2e-3, kMostLightShift = 1.5;
// So it is if it reaches the first deeper into another body, or if an edge runs the second farther
// through empty space [noise].
static const double kMostLightIntrusion = 3, kMostLightStray = 15;
// The next try has one more hull, and up to one more for every so many that the last had.
static const int kStageStride = 12;

// ---- Primitives

// A primitive replaces a hull within a tolerance of the detail, or of this share of the hull's
// thickness if that is less.
static const double kThicknessShare = 0.08;
// The root mean square distance between the two may be this many tolerances, and the largest the
// second.
static const double kPrimitiveRms = 1.3, kPrimitiveReach = 4.5;
// Seating may make the fit of a primitive worse than that of the full shape by kMostLightLoss, but
// by at most this [m].
static const double kLargestPrimitiveLoss = 1e-3;
// A later kind of primitive is preferred to an earlier one only if its error is under this share.
static const double kSimplerShare = 0.8;

#endif  // ATREST_SOLVER_LIGHT_TUNING_H_
