// The tuning constants of shared shapes.
// solver/tuning.h explains their units.
#ifndef ATREST_SOLVER_ALIKE_TUNING_H_
#define ATREST_SOLVER_ALIKE_TUNING_H_

#include "solver/tuning.h"

// ---- Copies

// Two poses give a mesh the same size if they differ by less than this strain. It allows for
// matrices that were written with four digits.
static const double kSameStrain = 1e-3;
// Two shapes are one if no vertex differs by more than this, which feet and settling absorb
// [clearance].
static const double kSamePlace = 0.1;

// ---- Looks

// Samples of a shape's surface, and the points whose colours are averaged.
static const int kLookSamples = 1200, kColorPoints = 300;
// This is added to each channel, out of 255, since the hue of a dark pixel is mostly noise.
static const double kDarkLevel = 10;
// Two colours agree if their chromaticities are this near, plus the second share of how much they
// vary over the objects, since a print differs from side to side.
static const double kMostHueChange = 0.05, kPatternShare = 0.7;
// Their brightness may differ by this factor, as it does between light and shade.
static const double kMostShading = 1.65;
// An object takes the shape of another only if the seen part has this share of its area, which is
// two thirds of a cube's face, and spans this share of its diameter. Less would fit anything.
static const double kLeastSeenArea = 0.11, kLeastSeenSpan = 0.6;
// The seen part may be longer than the other's guessed shape by this factor.
static const double kMostSeenSpan = 1.15;
// Guesses for one object differ in bulk by less than this factor.
static const double kMostBulkRatio = 2.5;
// An object is compared with so many of the most similar shapes, so that the work grows linearly.
enum { MOST_COMPARISONS = 3 };
// So many objects are compared at once with the shapes that were found before them.
static const int kComparedAtOnce = 32;

// ---- Laying a shape over an object

// Starts that turn the shape about the vertical, as when both objects lie on the same side.
enum { YAW_STARTS = 12 };
// The first registration of each start uses so many points and samples, and this many times the
// noise as its scale, so that it converges from afar.
static const int kCoarsePoints = 40, kCoarseSamples = 200;
static const double kCoarseNoise = 2;
// So many of the best starts get a second one, with so many points.
static const int kFineStarts = 4, kFinePoints = 200;
// Beyond this cost after the first, the second is not worth its time.
static const double kHopelessCost = 1.3;
// The cost of a shape that hangs one noise farther above its support than it should.
static const double kHangingCost = 0.02;
// The cost of lying on another side than the model. Outlines widen a shape but do not heighten it,
// so even a cube fits best the same way up.
static const double kTippingCost = 0.15;

// ---- Objections. Shares and lengths are those by which the shape does worse than the object's
// own.

// The mean distance of the points [noise].
static const double kMostFitLoss = 0.3;
// A point or a sample is out of place beyond this distance [noise].
static const double kOutOfPlace = 2;
// The shares of the points that may be missed, of the surface that may lie in empty space, and of
// the surface that may lie in something else.
static const double kMostMissed = 0.06, kMostStray = 0.02, kMostBuried = 0.05;
// A sample is in something else if it lies this deep, since seating undoes less; in the hidden side
// of a guess, it is so at the second depth [noise].
static const double kSureDepth = 3.5, kGuessedDepth = 7;
// The stretch of an edge that may lie at the second depth in empty space [noise].
static const double kMostStrayEdge = 10, kStrayEdgeDepth = 2.5;
// The gap under it [noise].
static const double kMostHanging = 3;
// The share of one object's seen surface that may lie where the other's view shows empty space.
static const double kMostRefutedSeen = 0.05;
// Two measured sizes differ if they are this far apart [noise], and by this share. Outlines are a
// pixel or two too wide, and do not widen every side alike.
static const double kLeastSizeGap = 2.3, kLeastSizeShare = 0.035;
// Where the user declares a group, all these limits are this many times as wide.
static const double kDeclaredLenience = 1.5;

// ---- The common shape

// An object that fails to take it tries so often in all, while its neighbours take theirs.
static const int kTakingPasses = 3;
// It is fitted to so many of the best seen members, with so many points of each, in so many turns
// with their poses.
static const int kMostWitnesses = 6, kWitnessPoints = 600, kPoolingTurns = 2;
// Of so many samples of a shape, those on its underside and this near to the floor lie on it
// [noise].
static const int kFloorSamples = 400;
static const double kFloorBand = 0.5;

// ---- Seating

// A common shape is plastic before the first of these rounds, and follows a member that yields
// before the second, which leaves the others time to close their gaps again.
static const int kSettingRound = 5, kLastFollowingRound = 17;
// It follows until a vertex has moved this far, if it is exact and if it is not [detail].
static const double kMostCommonYield = 0.7, kMostGuessedYield = 2;
// The shape step turns a body only to first order. A member that this has strained by more is made
// exact again [clearance].
static const double kLeastSnap = 0.02;
// A member is released if keeping the shape has made its fit this much worse [noise].
static const double kMostSeatingLoss = 0.9;

#endif  // ATREST_SOLVER_ALIKE_TUNING_H_
