// The tuning constants of SPARCS. solver/tuning.h explains their units.
#ifndef ATREST_SOLVER_ALM_TUNING_H_
#define ATREST_SOLVER_ALM_TUNING_H_

// Shrinking leaves this gap [clearance], in at most this many passes that each take at most this
// share of a body's depth.
static const double kShrunkGap = 2.5, kMostShrink = 0.2;
static const int kShrinkPasses = 400;
// The clamped barrier keeps the plane's normal within this of unit length.
static const double kNormalClamp = 0.1;
// The clamp is about half the widest gap that carries load. It starts at the first of these, and
// widens up to the second for a body that stalls [noise].
static const double kFirstClamp = 1.33, kWidestClamp = 5.3;
// It narrows by this factor at a time, until it leaves gaps that feet can bridge [clearance].
static const double kClampShrink = 0.75, kLastClamp = 0.96;
// μ divided by a pair's weight and clamp: a box's corners then stand at about a fifth of the clamp.
static const double kBarrierShare = 0.05;
// Residuals, in weights, at which the clamp narrows, and at which the method ends.
static const double kNearBalance = 0.03, kAlmResidual = 9e-5;
// A body stalls when its residual does not fall to this share within this many subproblems.
static const double kProgress = 0.7;
static const int kStalls = 3;
// So many subproblems are solved near balance before the first clamp narrows.
static const int kDwellRounds = 8;
// The first and the last penalty ρ, and the friction cones' share of it.
static const double kFirstAlmPenalty = 2e4, kLastAlmPenalty = 1e7, kConePenalty = 0.05;
// The largest λ/ρ, so that a body that cannot stand does not drag others along.
static const double kMostMultiplier = 0.02;
// The cost of forces spreads load over many vertices, which gives a margin against tilt. That of
// slip keeps unneeded friction at zero.
static const double kForceCost = 500, kSlipCost = 0.05;
// It runs again, this often in all, for bodies that have this residual under tilt.
static const int kSparcsPasses = 2;
static const double kSparcsMarginal = 0.04;
// The least share of each cone that it uses. It has no outer pyramid, and the inner share alone is
// too little.
static const double kAlmConeShare = 0.78;
// The sigma of the logarithm of a density.
static const double kDensitySigma = 0.04;
// The torque on a separating plane is divided by this length [noise].
static const double kPlaneTorqueLength = 20;
// How far a vertex may go in one subproblem: no farther than the thinnest hull is thick, so that
// nothing passes through another [clearance].
static const double kLeastRange = 3.3, kMostRange = 16.7;
// With a damping of 1, a step of this length [noise] costs 1, as does one of this slip.
static const double kShapeStep = 0.67, kSlipStep = 1;
static const double kFirstDamping = 1, kLeastDamping = 0.2, kMostDamping = 1e9;
// A step is halved this often at most.
static const int kMostCuts = 8;
// A subproblem ends when a full step gains less than the first of these, or in the last rounds the
// second, which is what a residual near the final one costs.
static const double kSmallGain = 0.3, kLastGain = 0.01;
static const int kSolvesPerSubproblem = 8, kMostSubproblems = 200, kMostLastSubproblems = 60;

#endif  // ATREST_SOLVER_ALM_TUNING_H_
