// The tuning constants of the contacts and of seating.
// solver/tuning.h explains their units.
#ifndef ATREST_SOLVER_SEATING_TUNING_H_
#define ATREST_SOLVER_SEATING_TUNING_H_

#include <math.h>

// ---- Contacts

// Seating parts hulls by one clearance, and export bridges each loaded gap with a foot. A scene is
// seated when its gaps lie between these two [clearance].
static const double kLeastGap = 0.167, kWidestContact = 2.25;
// An overlap this deep is resolved for the whole body, by a move no longer than the second [noise].
static const double kDeepOverlap = 0.67, kLongestWayOut = 40;
// The most that a site's own normal may lean from its pair's.
static const double kSiteSlope = 25 * M_PI / 180;
// The sine of the least angle at which two crossing edges define a normal.
static const double kLeastCrossing = 0.25;
// Sites that are nearer to each other than this count as one [clearance].
static const double kSiteSpacing = 8.3;
// A gap that a camera saw open costs this many times as much, and is never closed if it is wider
// than the second [noise].
static const double kExposedCost = 4, kWidestExposedGap = 5.3;

// ---- Round bodies

// A round body's outline, seen along its axis, has radii within this share of each other. A
// flat that is 40° wide takes as much.
static const double kOutOfRound = 0.06;
// Nor does its prior have facets that stand on a steeper slope than this sine: 15°, as for a prism
// of twelve sides.
static const double kWidestFacet = 0.26;
// A surface belongs to an end, and not to the round side, if the cosine between its normal and the
// axis exceeds this.
static const double kEndFacing = 0.9;
// The sine of the slope on which a round mesh stays: 3°. Real things have a little rolling
// resistance, and a table's slope and the direction of gravity are each known to about a degree.
static const double kRollingResistance = 0.052;
// The same for a guessed shape, whose hidden underside may be flatter than what was seen: 8°.
static const double kGuessedResistance = 0.14;
// A body that is round about one axis is a ball if no side of it stands on a steeper slope than
// this many times its resistance.
static const double kNearlyBall = 1.4;

// ---- Force step. A cost is per body weight that is carried.

// The cost of a gap, per noise of its width.
static const double kGapCost = 1.5;
// The cost of any force, which keeps bodies from squeezing each other for nothing.
static const double kBaseForceCost = 0.05;
// The outer friction pyramid uses this share of the cone, at this extra cost. Real piles need it
// now and then.
static const double kOuterConeShare = 0.92, kOuterConeCost = 2;
// The penalty on a residual: a cost of 1 leaves the inverse of this, in weights, unbalanced. The
// second is for a soft balance, which uses only cheap sites.
static const double kBalancePenalty = 20000, kSoftBalancePenalty = 2000;
// Torques are divided by this share of the body's radius.
static const double kTorqueLength = 0.5;
// The regulariser of the forces never falls below this during the rounds.
static const double kLeastRegularizer = 0.1;
// Loads are measured in a body's own weight until it carries this many times as much, and then in
// the inverse of this times what it carries.
static const double kMostBurden = 8;
// A force step is solved at most this often while those units still grow.
static const int kBurdenPasses = 4;
// A change of density costs so much that it is used only where closing gaps cannot help. Its
// regulariser spreads it over several hulls, and it stays within these multiples of the prior.
static const double kDensityCost = 4, kDensityRegularizer = 1, kLeastDensity = 0.25,
                    kMostDensity = 12;
// A body's total mass changes only as far as it would have to with this coefficient of friction,
// at which bodies tip but do not slip.
static const double kAmpleFriction = 4;
// No change of density takes the centre of mass farther from the centroid than this share of the
// radius.
static const double kFarthestCenter = 0.24;
// A body with fewer hulls than this gets one more if balance needs a heavy end.
static const int kFewHulls = 4;
// Balance must hold with each centre of mass this far off, since feet do not land exactly on their
// sites [clearance].
static const double kCenterMargin = 12.5;
// Sites are thinned out by reweighted ℓ1 minimisation, in this many passes. An unloaded site costs
// kSparsityCost more, and one with kSparsityLoad half of that. Loads under the last are dropped.
static const int kSparsityPasses = 3;
static const double kSparsityCost = 1.5, kSparsityLoad = 0.1, kLeastKeptLoad = 2e-3;
// A face is a wall if the z of its normal is less than this either way.
static const double kWallSlope = 0.4;
// It is a ramp, on which a body can lie, if that is more than this: up to 50°.
static const double kRampSlope = 0.64;
// The extra cost of friction on a wall, before any retry. Without it, a stick in a cup hangs by a
// squeeze of several times its weight, and does not reach the bottom.
static const double kFirstWallCost = 1;
// The extra cost of a force with which scenery pushes a body down.
static const double kCeilingCost = 30;

// ---- Shape step

// A site's gap is closed from the first of these loads on, and with full weight from the second.
static const double kLeastLoad = 0.005, kFullLoad = 0.05;
// An overlap costs this many times as much as a gap of the same width.
static const double kOverlapPenalty = 5;
// Past this width of a gap or an overlap, the largest penalty falls with its square [clearance].
static const double kStiffGap = 3.3;
// A body with no more vertices than this has an unknown for each of them in every step.
static const int kFewVertices = 64;
// How far a separating plane is expected to turn, in radians, and to shift [noise], in one step.
static const double kPlaneTurnSigma = 0.2, kPlaneShiftSigma = 3.3;
// A vertex gets a bound if the plane would reach it by turning this far, in radians.
static const double kPlaneSwing = 0.2;

// ---- The rounds of seating

// So many rounds only part the bodies, before any force is found.
static const int kPartingRounds = 3;
// Of the rounds after those: masses are updated in this one, and in each from the least on; a retry
// starts at this one; guessed cuboids may bend from this one on; and from this one on, densities
// may make up for a site that does not close.
static const int kWeighingRound = 2, kRetryRound = 4, kRelaxingRound = 5, kLateRound = 12;
// From this round on, a body that is not seated wakes its whole pile, and not only its neighbours.
static const int kWideRound = 11;
static const int kLeastRounds = 8, kMostRounds = 20;
// The most linear solves in a round that parts, and in one that seats.
static const int kSolvesPerParting = 3, kSolvesPerRound = 6;
// Per round, the regulariser and the pair range shrink by the first factor, and the reach and the
// tolerance by the second.
static const double kSlowDecay = 0.7, kFastDecay = 0.6;
// How exactly a shape step meets its bounds: at first [noise], and at last [clearance].
static const double kFirstTolerance = 0.2, kLeastTolerance = 0.167;
// Sites are first chosen for this multiple of the tilt, in a soft balance, so that faces end flush.
static const double kSoftTilt = 1.7;
// The penalty ρ is weak at first, so that a wrong contact can open again [noise⁻²]. It grows by
// this factor in each round, until it is far stiffer than the objective [clearance⁻²].
static const double kPartingPenalty = 0.225, kFirstPenalty = 1.125, kPenaltyGrowth = 4,
                    kLastPenalty = 144;
// A body looks this far for contacts at first, and always this much farther than its loaded gaps
// [noise].
static const double kFirstReach = 8, kLeastReach = 0.67;
// Hulls that are nearer than this are kept apart: at first, and at last [noise].
static const double kFirstPairRange = 3.3, kLeastPairRange = 1;
// A body that cannot stand looks this share of its radius away, up to a limit [noise].
static const double kReachShare = 0.4, kLongestReach = 27;
// A guessed shape looks this share of its radius away before it gets a hidden base.
static const double kFarReachShare = 0.8;
// Residuals, in weights, at which a body is seated, needs more contacts, and cannot be held at all.
static const double kSeatedResidual = 0.004, kLooseResidual = 0.003, kUnsupportableResidual = 0.2;
// A seated body with a larger residual than this under tilt gets a heavy end or a hidden base.
static const double kMarginalResidual = 0.01;
// A body with less than this share of a neighbour's residual has only been upset by that one.
static const double kUpsetShare = 0.3;
// Seating gives up on a body that is out of balance in this many tests in a row, unless its
// residual falls to this share meanwhile. Until the late rounds, it does so only if the body cannot
// be held.
static const int kMostStalls = 3;
static const double kLeastProgress = 0.7;
// A guessed shape that can still get a hidden base is given up after so many tests, from this
// residual on. The base is what it needs then, and more rounds would only bend it.
static const int kGuessedStalls = 2;
static const double kGuessedResidual = 0.04;
// Seating may end after a round that closed no wider gap than this [noise].
static const double kQuietGap = 1;

// ---- Margins

// Each time that a body moves, its margins of tilt and of wall friction grow by these steps, it
// keeps this share of its friction, and SPARCS's cost of its forces is multiplied by this.
static const double kTiltStep = 0.25, kWallCostStep = 30, kFrictionKept = 0.85,
                    kForceCostGrowth = 3;
// kCenterMargin grows this many times as fast as the tilt: by its own size, which covers a nudge,
// in the first step.
static const double kCenterGrowth = 4;

#endif  // ATREST_SOLVER_SEATING_TUNING_H_
