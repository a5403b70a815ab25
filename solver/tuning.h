// Every tuning constant of the solver. Lengths are in metres and suit things on a table. A "spread"
// is a standard deviation; "evidence" is a weight in units of one independent measurement.
#ifndef ATREST_SOLVER_TUNING_H_
#define ATREST_SOLVER_TUNING_H_

#include <math.h>

// ---- Defaults of the options

// With a few feet, an object then stays under 32 geoms.
static const int kDefaultHulls = 26;
// MuJoCo's default pyramid gives 0.71 of the cone along its diagonals; this stays inside it.
static const double kDefaultConeShare = 0.65;
static const double kDefaultTilt = 3 * M_PI / 180;
static const double kPriorDensity = 500;

// Bodies that are started between two reports of progress; fewer would leave threads idle.
static const int kBodiesPerReport = 24;

// ---- Visibility

// The scale of the Cauchy loss: a depth camera's noise and the hulls' coarseness together.
static const double kNoise = 1.5e-3;
// Space counts as empty only this far in front of a reading, to allow for its noise.
static const double kDepthSlack = 3e-3;
// A pixel hides what lies this many pixels from its centre: corners poke between samples.
static const double kPixelReach = 0.75;
// The farthest, in pixels, that a point looks for a place to hide.
static const int kExitRings = 24;
// Points kept per object, and the pixels that each one stands for in between.
static const int kLeastPoints = 600, kMostPoints = 2500, kPixelsPerPoint = 12;
// Enough to give a normal under a millimetre of noise, and few enough to keep edges.
enum { SMOOTHING_NEIGHBORS = 20 };
// A point with few neighbours within this many pixels is a flying pixel.
static const double kFlyingPixels = 4;
// Unless it lies flat among those within this multiple of that.
static const double kGrazing = 3;
// Points kept on an object's outline; the step in depth at which a surface ends; and how far, in
// pixels, the outline lies beyond the centre of its last pixel.
static const int kOutlinePoints = 400;
static const double kOutlineJump = 6e-3, kOutlineOffset = 0.15;
// A face can have been seen if the cosine to its camera exceeds this, which allows for pose error.
static const double kLeastFacing = -0.05;
// A point matches nothing farther than this many times the scale of the loss.
static const double kMatchSigmas = 6;

// ---- Support

static const double kPlaneBand = 4e-3, kSlabRim = 0.02, kSlabThickness = 0.05;

// ---- The prior's surface

// About a hundred for each part of the finest decomposition.
static const int kSurfaceSamples = 5000;
// Of the mesh's diagonal: short enough to follow a bend.
static const double kLongestEdge = 1.0 / 12;
// A mesh is a single sheet if this share of what the camera sees of it is its back.
static const double kSheetBackShare = 0.15;
static const double kSheetThickness = 3e-3;

// ---- Registration

// How far priors are off: in place, in radians, and as shares of their size.
static const double kShiftSigma = 0.012, kTurnSigma = 0.15;
static const double kScaleSigma = 0.1, kStrainSigma = 0.04, kBendSigma = 0.012;
// A bump's least width, in radii of the object: wide, so that both sides of a wall bend together.
static const double kBumpWidth = 0.5;
// All points together; their errors are far from independent.
static const double kRegistrationWeight = 400;
// Of empty space and of the support, relative to the points.
static const double kEmptyWeight = 2, kSceneryWeight = 2;
// The least cosine between a point's rough normal and that of its match.
static const double kLeastAgreement = 0.4;
// A point this many sample spacings beside its match lies beyond the surface.
static const double kRimSpacings = 0.9;
// A mean loss under this needs no other start.
static const double kGoodCost = 0.7;
// A step may not crush the prior to less than this share of its volume.
static const double kLeastVolumeRatio = 0.02;

// An exact shape's map and vertices are all but rigid.
static const double kExactStrainSigma = 1e-6, kExactStiffness = 1e8;

// ---- Search for a pose

// With a few in a thousand near the truth, several succeed.
static const int kSearchStarts = 4000;
// Beside a mean loss of at most 1: the cost of a surface that is all misplaced, and of another
// size.
static const double kMisplacedCost = 3, kResizedCost = 0.1;
// An object is taken to be solid to this depth behind its surface.
static const double kSolidDepth = 12e-3;

// ---- Completion

// A point is on a face within this distance; this share of the points may lie beyond a side.
static const double kFaceBand = 2.5e-3, kStrayPoints = 0.005;
// A cluster of points with less than this share of the largest's is not part of the object.
static const double kLeastCluster = 0.02;
// A far cluster is part of it if something else hides this share of the way there.
static const double kCoveredBridge = 0.4;
// The least thickness of a guess, and that of a wall that shows only one side.
static const double kLeastGuess = 8e-3, kGuessedWall = 4e-3;
// A guess thinner than this is a lone face.
static const double kFlatGuess = 16e-3;
// The cost of a block's width against the mean distance of its points.
static const double kAreaCost = 0.03;
// Shares of the points that a box and a solid of revolution must explain, and the share of a box's
// sides that may be in empty space.
static const double kExplained = 0.85, kExplainedRevolved = 0.75, kEmptyCorners = 0.08;
// Those of a cylinder must be nearly all, or a neck or a lever would be lost.
static const double kExplainedCylinder = 0.95;
// Half the thickness of a lever.
static const double kHandleRadius = 5e-3;
// A thin wall's ring may stand this far in empty space: its rim is ragged in a depth image.
static const double kRaggedRim = 2.5e-3;
// The mean of the directions from the axis to the points; this long if they span about 85°, and
// 55°.
static const double kOneSided = 0.91, kHandleSided = 0.96;
// In entropy: most round things stand upright.
static const double kUprightBonus = 0.05;
// Carving uses this many cells along the diagonal, none finer than this, and leaves stairs this
// deep.
static const int kCellsAcross = 70;
static const double kFinestCell = 2e-3, kCarvedRoughness = 1.2e-3;
// A side whose normal points up less than this could rest on something; more, carry it.
static const double kUnderside = -0.35, kTopSide = 0.7;
// A hidden side moves out in these steps, and down by at most this.
static const double kGrowthStep = 2e-3, kLongestGrowth = 0.25;
// Guesses that overlap by less than this in height lie one upon the other.
static const double kSkimmed = 10e-3;
// One body is the only carrier if it has this share of what is beneath; masks bleed.
static const double kSoleCarrier = 0.75;
// A carrier reaches past the middle of its load by this share of the load's diagonal; by a third of
// it where that would show.
static const double kCarryingRim = 0.15;
// A guess that ends this near to the underside of a body that nothing carries is its carrier.
static const double kCarrierGap = 0.02;
// A guess is less sure of its size than a mesh is.
static const double kGuessedStrainSigma = 0.08;

// ---- Decomposition

// A part is convex if its samples' root mean square depth is under a share of its thickness, within
// these limits.
static const double kConcavityShare = 0.08, kLeastConcavity = 0.35e-3, kMostConcavity = 1.5e-3;
// The weights of samples where a bulge of this height would be seen, and where it would not.
static const double kBulge = 6e-3, kSeenWeight = 3, kHiddenWeight = 0.4;
// What a corner that the hull cuts off counts for, against a hollow that it covers.
static const double kShortfallShare = 0.7;
// A hull is not worth having if it lowers the root mean square depth of the whole surface by less
// than this share of the sample spacing.
static const double kLeastGain = 0.05;
// Parts are cut to this multiple of the budget before they are joined.
static const double kOversplit = 1.7;
static const double kCutNudge = 1.5e-3;
// Vertices of a hull: MuJoCo's collisions slow down past 64. A part gets the least, and its share
// of the rest; while cutting, a fixed number.
static const int kSoleHullVertices = 60, kLeastVertices = 12, kSharedVertices = 220,
                 kPartVertices = 40;
// A vertex is dropped if it stands out by less than a share of the thickness, within these limits.
static const double kPruneShare = 0.03, kHullTolerance = 0.3e-3, kMostPrune = 0.8e-3;
// How far each hull reaches past a cut.
static const double kSeamOverlap = 0.7e-3;
// Thinner hulls let dropped things through.
static const double kLeastThickness = 2e-3;
// Mesh that lies this many sample spacings from a part's samples is a stray sliver.
static const double kSliverSpacings = 2;

// A prior is a cuboid if nearly all of it is within this slope and this share of the diagonal of
// one, and if that fits the points no more than this much worse. Its corners are then this much
// stiffer.
static const double kCuboidSlope = 15 * M_PI / 180, kCuboidError = 0.02, kCuboidMisfit = 0.15e-3;
static const double kCuboidStiffness = 10000;

// ---- Objective

// Of a vertex about its mapped place, and of the map's stretch after registration.
static const double kVertexSigma = 3e-3, kMapStrainSigma = 0.02;
// Of the offset between linked vertices: a floor, and a share of their distance.
static const double kLinkSigma = 0.5e-3, kLinkStrain = 0.06;
// Links reach through walls this thin, and across seams this wide.
static const double kThinWall = 12e-3, kSeamReach = 2.5e-3;
// Of an observed point, which is already a mean of several; of the outline; and of empty space.
static const double kPointWeight = 2, kOutlineWeight = 3, kFreeSpaceWeight = 10;
// Beyond this, the pull out of empty space stops growing.
static const double kFarExit = 8e-3;
// A hidden point looks this far out for empty space.
static const double kExitProbe = 5e-3;
// Samples of the prior: this many, and one per vertex.
static const int kLeastPriorSamples = 100;
// Steps that fit a body alone; the coarseness falls by one in each.
static const int kFitSteps = 5, kFitSolves = 3;
static const double kFirstCoarseness = 3;
// Edges are checked against empty space at this step.
static const double kEdgeStep = 12e-3;

// ---- Contacts

// Seating parts hulls by the clearance, and export bridges each loaded gap with a foot. A scene is
// seated when its gaps lie between the least and the widest.
static const double kClearance = 0.12e-3, kLeastGap = 0.02e-3, kWidestContact = 0.27e-3;
// An overlap this deep is resolved for the whole body, by a move no longer than this.
static const double kDeepOverlap = 1e-3, kLongestWayOut = 0.06;
// The most that a site's own normal may lean from its pair's.
static const double kSiteSlope = 25 * M_PI / 180;
// The sine of the angle at which edges cross squarely enough to fix a normal.
static const double kLeastCrossing = 0.25;
// Sites nearer than this are one.
static const double kSiteSpacing = 1e-3;
// A gap that a camera saw open costs this many times as much, and is never closed past this width.
static const double kExposedCost = 4, kWidestExposedGap = 8e-3;

// ---- Force step. Prices are in millimetres of gap per weight carried.

// The cost of any force, which keeps bodies from wedging each other for nothing.
static const double kBaseForceCost = 0.05;
// Friction beyond the free share, up to this share, pays a outer_cost: true piles need it now and
// then.
static const double kOuterConeShare = 0.92, kOuterConeCost = 2;
// Of a residual: a cost of 1 mm leaves this inverse share of a weight unbalanced.
static const double kBalancePenalty = 20000, kSoftBalancePenalty = 2000;
// Torques are divided by this share of the body's radius.
static const double kTorqueLength = 0.5;
static const double kLeastRegularizer = 0.1;
// Loads are in a body's own weight until it carries this many times as much, and then in this share
// of what it carries.
static const double kMostBurden = 8;
// A force step is solved at most this often while those units still grow.
static const int kBurdenPasses = 4;
// Density moves only where gaps cannot help, over several hulls, and within these multiples.
static const double kDensityCost = 4, kDensityRegularizer = 1, kLeastDensity = 0.25,
                    kMostDensity = 12;
// Nor does it take the centre of mass farther from the middle than this share of the radius.
static const double kFarthestCenter = 0.28;
// A body with fewer hulls than this gets one more if balance needs a heavy end.
static const int kFewHulls = 4;
// Balance must hold with each centre of mass this far off: feet do not land exactly on their sites.
static const double kCenterMargin = 1.5e-3;
// The passes that thin out the sites, the cost of an idle one, and the load that halves it.
static const int kSparsityPasses = 3;
static const double kSparsityCost = 1.5, kSparsityLoad = 0.1, kLeastKeptLoad = 2e-3;

// ---- Shape step

// A site is glued from the least load on, and fully from the full load on, in weights.
static const double kLeastLoad = 0.005, kFullLoad = 0.05;
static const double kOverlapPenalty = 5;
// Past this width of a gap or an overlap, the largest penalty falls with its square.
static const double kStiffGap = 0.4e-3;
// Holds the map of a frozen body against any penalty.
static const double kFrozenWeight = 1e16;
// From this many bodies on, the threads share one island.
static const int kLargeIsland = 4;
// With no more vertices than this, all of them move in every step.
static const int kFewVertices = 64;
// How far a plane turns and shifts in one step, and the turn for which vertices are watched.
static const double kPlaneTurnSigma = 0.2, kPlaneShiftSigma = 5e-3, kPlaneSwing = 0.2;

// ---- Rounds

static const int kPartingRounds = 3, kStiffRounds = 5, kLeastRounds = 8, kPatientRounds = 12,
                 kMostRounds = 20, kRoundAgain = 4;
// Linear solves in a round, and how exactly it meets its bounds: as the rounds go on.
static const int kSolvesPerRound = 6;
static const double kFirstTolerance = 0.3e-3, kLeastTolerance = 0.02e-3;
// Contacts are chosen for this multiple of the tilt where they are at hand, so that bodies end
// flush.
static const double kSoftTilt = 1.7;
// ρ, per m²: weak at first, so that wrong contacts can let go, and at last far stiffer than O.
static const double kPartingPenalty = 0.1e6, kFirstPenalty = 0.5e6, kPenaltyGrowth = 4,
                    kLastPenalty = 1e10;
// How far bodies look for contacts, and for neighbours to keep clear of, as the rounds go on.
static const double kFirstReach = 12e-3, kLeastReach = 1e-3, kFirstPairRange = 5e-3,
                    kLeastPairRange = 1.5e-3;
// A body that cannot stand looks this share of its radius away, at most.
static const double kReachShare = 0.4, kLongestReach = 0.04;
// Residuals, in weights: seated; in need of more contacts; beyond help.
static const double kSeatedResidual = 0.004, kLooseResidual = 0.003, kUnsupportableResidual = 0.2;
// A seated body with more than this left under tilt needs a remedy.
static const double kMarginalResidual = 0.01;
// A round is quiet if no gap that it closes is wider than this.
static const double kQuietGap = 1.5e-3;
// A face is a wall if its normal points up or down by less than this.
static const double kWallSlope = 0.4;

// ---- Margins

// Each time that a body moves, its margins of tilt and of wall friction grow by these steps, it
// keeps this share of its friction, and SPARCS's cost of its forces is multiplied by this.
static const double kTiltStep = 0.25, kWallCostStep = 30, kFrictionKept = 0.85,
                    kForceCostGrowth = 3;

// ---- SPARCS

// Shrinking leaves this gap, in at most this many passes that each take at most this share.
static const double kShrunkGap = 0.3e-3, kMostShrink = 0.2;
static const int kShrinkPasses = 400;
// The clamped barrier keeps the plane's normal within this of unit length.
static const double kNormalClamp = 0.1;
// The continuation in the clamp, which is about half the widest gap that carries load. The last one
// leaves gaps that feet can bridge.
static const double kFirstClamp = 2e-3, kWidestClamp = 8e-3, kLastClamp = 0.115e-3,
                    kClampShrink = 0.75;
// μ over a pair's weight and clamp: a box's corners then stand at about a fifth of the clamp.
static const double kBarrierShare = 0.05;
// Residuals, in weights, at which the clamp narrows, and at which the method ends.
static const double kNearBalance = 0.03, kAlmResidual = 9e-5;
// A body stalls when its residual does not fall to this share within this many subproblems.
static const double kProgress = 0.7;
static const int kStalls = 3;
// Subproblems in near balance before the first clamp narrows.
static const int kDwellRounds = 8;
// ρ; the cones' share of it; and the largest λ/ρ, so that a body that cannot stand drags nothing.
static const double kFirstAlmPenalty = 2e4, kLastAlmPenalty = 1e7, kConePenalty = 0.05,
                    kMostMultiplier = 0.02;
// The cost of forces spreads load over many vertices, which gives a margin against tilt. That of
// slip keeps idle friction at zero.
static const double kForceCost = 500, kSlipCost = 0.05;
// It runs again, this often in all, for bodies that have this much left over under tilt.
static const int kSparcsPasses = 2;
static const double kSparcsMarginal = 0.04;
// The least share of each cone that it uses: it has no outer_cost, and the free share alone is too
// little.
static const double kAlmConeShare = 0.78;
// Of the logarithm of a density.
static const double kDensitySigma = 0.04;
// A plate's torque is divided by this length.
static const double kPlaneTorqueLength = 0.03;
// How far a vertex may go in one subproblem: less than the thinnest hull, so that nothing tunnels.
static const double kLeastRange = 0.4e-3, kMostRange = 2e-3;
// A damping of 1 makes steps of these sizes cost 1.
static const double kShapeStep = 1e-3, kSlipStep = 1;
static const double kFirstDamping = 1, kLeastDamping = 0.2, kMostDamping = 1e9;
// A step is halved this often at most; a subproblem ends when a full step gains less than this,
// or in the last rounds than what a residual near the final one costs.
static const int kMostCuts = 8;
static const double kSmallGain = 0.3, kLastGain = 0.01;
static const int kSolvesPerSubproblem = 8, kMostSubproblems = 200, kMostLastSubproblems = 60;

// ---- Verdict

// The solver does not vouch for a body beyond these: its residual in weights, an overlap, the fit
// that seating cost it, and a vertex in empty space.
static const double kWorstResidual = 0.02, kWorstOverlap = 0.3e-3, kWorstMisfit = 2.5e-3,
                    kWorstStray = 12e-3;

#endif  // ATREST_SOLVER_TUNING_H_
