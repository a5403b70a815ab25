// The tuning constants of SPARCS. solver/tuning.h explains their units.
#ifndef ATREST_SOLVER_ALM_TUNING_H_
#define ATREST_SOLVER_ALM_TUNING_H_

// ---- Start

// Shrinking leaves this gap [clearance], in at most this many passes that each take at most this
// share of a body's depth.
static const double kShrunkGap = 2.5, kMostShrink = 0.2;
static const int kShrinkPasses = 400;

// ---- Barrier

// The barrier keeps the plane's normal within this of unit length.
static const double kNormalClamp = 0.1;
// The clamp is about half the widest gap that carries load. It starts at this [noise].
static const double kFirstClamp = 1;
// It narrows by at most this factor in one step, until it leaves gaps that feet can bridge
// [clearance]. Within the last factor it has arrived.
static const double kClampShrink = 0.5, kLastClamp = 0.92, kClampSlack = 1.05;
// μ divided by a pair's weight and clamp: a box's corners then stand at about a fifth of the clamp.
static const double kBarrierShare = 0.05;
// A clamp is widened to feel each site at which a force step with this regulariser puts this load.
// The site's gap is then this many clamps, where the barrier has a useful slope.
static const double kWideningRegularizer = 0.3, kWideningLoad = 0.05, kFeltGap = 1.2;

// ---- Costs

// The cost of forces spreads load over many vertices, which gives a margin against tilt. That of
// slip keeps unneeded friction at zero.
static const double kForceCost = 500, kSlipCost = 100;
// The least share of each cone that it uses. It has no outer pyramid, and the inner share alone is
// too little.
static const double kAlmConeShare = 0.78;
// The sigma of the logarithm of a density.
static const double kDensitySigma = 0.04;
// The torque on a separating plane is divided by this length [noise].
static const double kPlaneTorqueLength = 20;

// ---- Unknowns

// A vertex has unknowns of its own if it is within this many clamps of a plane.
static const double kLooseHeight = 2;
// A normal gives it a further direction if its sine to those that it has exceeds this.
static const double kNewDirection = 0.5;
// In a body with no more vertices than this, each has all three.
static const int kWhollyFree = 16;
// How far a vertex may go in one subproblem, at first and once the clamps are final [clearance].
static const double kFirstRange = 42, kLastRange = 8;
// The same in one step: no farther than the thinnest hull is thick, so that nothing passes through
// another [clearance].
static const double kLongestMove = 16.7;

// ---- Steps

// With a damping of 1, moving a vertex this far costs 1 [noise]. Moving the whole body as far costs
// the next, as does doubling a density, and a change of slip by 1 costs the last per unit of load.
static const double kShapeStep = 0.67, kMapDamping = 30, kSlipDamping = 10;
static const double kFirstDamping = 1, kLeastDamping = 0.2, kMostDamping = 1e9;
// After a step that went as foreseen, a body's damping falls by the first factor. It rises by at
// most the second, and the next subproblem starts with no more than the third.
static const double kDampingFall = 0.4, kMostDampingRise = 32, kMostKeptDamping = 100;
// A step is halved this often at most.
static const int kMostCuts = 8;
// It gets this many second-order corrections, while its rows miss by this share of the tolerance.
static const int kMostBends = 2;
static const double kLeastBend = 0.3;
// A slip goes at most this share of the way to its cone in one step, and never past the second.
static const double kConeApproach = 0.7, kMostSlip = 0.9995;
// Narrowing the clamps may add this much to a residual, in weights.
static const double kPredictionError = 0.2;
// With each step that it waits for balance, it asks for less, down to this many times as little.
static const int kMostPatience = 3;
// A subproblem ends when a step gains less than this per body, or after this many solves.
static const double kSmallGain = 2;
static const int kSolvesPerSubproblem = 16;

// ---- Rounds

// Residuals, in weights, at which the clamp narrows, and at which the method ends.
static const double kNearBalance = 0.05, kAlmResidual = 9e-5;
// A body is given up when its residual does not fall to this share within this many subproblems.
static const double kProgress = 0.7;
static const int kStalls = 3;
// So many subproblems are solved near balance before the first clamp narrows.
static const int kDwellRounds = 2;
static const int kMostSubproblems = 40, kMostLastSubproblems = 6;
// The penalty ρ. Once the clamps are final it grows by this factor in each round, up to the last.
static const double kFirstAlmPenalty = 2e4, kAlmPenaltyGrowth = 10, kLastAlmPenalty = 1e7;
// The same for the least damping in those rounds, which makes the shapes stop changing.
static const double kLateDamping = 100, kLateDampingGrowth = 30, kLastDamping = 3e6;
// The largest λ/ρ, so that a body that cannot stand does not drag others along.
static const double kMostMultiplier = 0.5;
// It runs again, this often in all, for bodies that have this residual under tilt.
static const int kSparcsPasses = 2;
static const double kSparcsMarginal = 0.04;

#endif  // ATREST_SOLVER_ALM_TUNING_H_
