// The solver's tuning constants. Those that belong to one numerical method alone, such as iteration
// limits and thresholds of rounding, stand in that method's file.
//
// A length is a multiple of one of the Units (solver/units.h), which its comment names in brackets:
// [noise], [detail] or [clearance]. Only those marked [m] are absolute. A "sigma" is a standard
// deviation, and a "weight" counts independent measurements.
#ifndef ATREST_SOLVER_TUNING_H_
#define ATREST_SOLVER_TUNING_H_

#include <math.h>

// ---- Start

// In kg/m³, for an object whose mass and density are not given.
static const double kPriorDensity = 500;

// Bodies that are started between two reports of progress; fewer would leave threads idle.
static const int kBodiesPerReport = 24;

// ---- Units

// The clearance is this share of the typical object's radius, up to a limit [m]. MuJoCo's own
// tolerances are absolute, so larger objects need no more.
static const double kClearanceShare = 0.003, kMostClearance = 0.12e-3;
// A body's detail is the noise, but at most this share of its radius.
static const double kDetailShare = 0.05;

// ---- Visibility

// Space counts as empty only this far in front of a reading [noise].
static const double kDepthSlack = 2;
// A pixel hides what lies this many pixels from its centre, since corners fall between samples.
static const double kPixelReach = 0.75;
// The search for the nearest hidden place ends this many pixels away.
static const int kExitRings = 24;
// Points kept per object, and the pixels that each one stands for between those limits.
static const int kLeastPoints = 600, kMostPoints = 2500, kPixelsPerPoint = 12;
// Enough to give a normal in spite of the noise, and few enough to keep edges.
enum { SMOOTHING_NEIGHBORS = 20 };
// A point with few neighbours within this many pixels is a flying pixel, unless it lies in a plane
// with those within kGrazing times that distance.
static const double kFlyingPixels = 4, kGrazing = 3;
// Points kept on an object's outline.
static const int kOutlinePoints = 400;
// A surface ends where the depth jumps by this much [noise].
static const double kOutlineJump = 4;
// The outline lies this many pixels beyond the centre of the surface's last pixel.
static const double kOutlineOffset = 0.15;
// A face can have been seen if the cosine to its camera exceeds this, which allows for pose error.
static const double kLeastFacing = -0.05;
// A point matches nothing farther than this many times the scale of the loss.
static const double kMatchSigmas = 6;
// An object is taken to be solid to this depth behind its visible surface [noise].
static const double kSolidDepth = 8;

// ---- Scenery

// A point this near to the scenery lies on it [noise].
static const double kSceneryBand = 2.7;
// A slab is cut this far outside the objects [noise].
static const double kSlabRim = 13;
// A slab is so thick that an object dropped in MuJoCo cannot pass through it [m].
static const double kSlabThickness = 0.05;

// ---- The prior's surface

// About a hundred for each part of the finest decomposition.
static const int kSurfaceSamples = 5000;
// Edges are split to this share of the mesh's diagonal, which is short enough to follow a bend.
static const double kLongestEdge = 1.0 / 12;
// A mesh is a single sheet if this share of what the camera sees of it is its back.
static const double kSheetBackShare = 0.15;
// The thickness that such a sheet is given [clearance].
static const double kSheetThickness = 25;

// ---- Registration

// How far a prior is expected to be off in position [noise].
static const double kShiftSigma = 8;
// The same for its rotation, in radians, and for its scale, stretch and bend, as shares of its
// size.
static const double kTurnSigma = 0.15, kScaleSigma = 0.1, kStrainSigma = 0.04, kBendSigma = 0.012;
// A bump's least width, in radii of the object: wide, so that both sides of a wall bend together.
static const double kBumpWidth = 0.5;
// The weight of all points together; their errors are far from independent.
static const double kRegistrationWeight = 400;
// The weights of empty space and of the scenery, relative to the points.
static const double kEmptyWeight = 2, kSceneryWeight = 2;
// The least cosine between a point's rough normal and that of its match.
static const double kLeastAgreement = 0.4;
// A point this many sample spacings beside its match lies beyond the edge of the surface.
static const double kRimSpacings = 0.9;
// If the mean loss is below this, no other start is tried.
static const double kGoodCost = 0.7;
// A step may not shrink the prior to less than this share of its volume.
static const double kLeastVolumeRatio = 0.02;
// With these, the map and the vertices of an exact shape are all but rigid.
static const double kExactStrainSigma = 1e-6, kExactStiffness = 1e8;
// An exact shape that cannot be seated rigidly gets this stiffness. It is a misfit if a vertex then
// leaves its place by more than the second [detail].
static const double kYieldingStiffness = 2000, kMostYield = 1;

// ---- Search for a pose

// A few starts in a thousand are near the truth, so several of these succeed.
static const int kSearchStarts = 4000;
// Beside a mean loss of at most 1: the cost of a surface that lies wholly in empty or occupied
// space, and the most that a change of size costs.
static const double kMisplacedCost = 3, kResizedCost = 0.1;

// ---- Completion

// A point within this distance of a face lies on it [noise].
static const double kFaceBand = 1.7;
// This share of the points may lie beyond a side of the bounding box.
static const double kStrayPoints = 0.005;
// A cluster of points with less than this share of the largest one's is not part of the object.
static const double kLeastCluster = 0.02;
// A distant cluster is part of it if something else hides this share of the way there.
static const double kCoveredBridge = 0.4;
// The least thickness of a guessed shape, and that of a wall that shows only one side [noise].
static const double kLeastGuess = 5.3, kGuessedWall = 2.7;
// Of a guess that is thinner than this, only one face was seen [noise].
static const double kFlatGuess = 10.7;
// The cost of a box's width, against the mean distance of the points from it.
static const double kAreaCost = 0.03;
// The shares of the points that a box, a solid of revolution and a cylinder must explain. For a
// cylinder it is nearly all, or a neck or a handle would be lost.
static const double kExplained = 0.85, kExplainedRevolved = 0.75, kExplainedCylinder = 0.95;
// This share of a box's or a cylinder's sides may lie in empty space.
static const double kEmptyCorners = 0.08;
// Half the thickness of a handle [noise].
static const double kHandleRadius = 3.3;
// A thin wall may stand this far in empty space, since its rim is ragged in a depth image [noise].
static const double kRaggedRim = 1.7;
// The mean of the directions from an axis to the points has these lengths if they span about 85°,
// and about 55°.
static const double kOneSided = 0.91, kHandleSided = 0.96;
// An upright axis is preferred by this much entropy, since most round things stand upright.
static const double kUprightBonus = 0.05;
// Carving uses this many voxels along the diagonal.
static const int kCellsAcross = 70;
// The smallest voxel, and the depth of the steps that voxels leave in a surface [noise].
static const double kFinestCell = 1.3, kCarvedRoughness = 0.8;
// A side could rest on something if the z of its normal is below the first of these, and could
// carry something if it is above the second.
static const double kUnderside = -0.35, kTopSide = 0.7;
// A hidden side moves out in steps of this length, and downward by at most the second [noise].
static const double kGrowthStep = 1.3, kLongestGrowth = 170;
// Two guesses lie one upon the other if their heights overlap by less than this [noise], or by less
// than this share of the shorter one.
static const double kStackedOverlap = 6.7, kStackedShare = 0.25;
// One body is the only carrier if it makes up this share of what is beneath; masks are inexact.
static const double kSoleCarrier = 0.75;
// A carrier reaches past the middle of its load by this share of the load's diagonal, or by a third
// of that where it would be seen.
static const double kCarryingRim = 0.15;
// A guess that ends this near to the underside of an unsupported body is its carrier [noise].
static const double kCarrierGap = 13;
// A bridge between two clusters starts from points up to this much farther apart than the nearest
// [noise]. A hull that is extended to a loose one reaches this far into it [detail].
static const double kBridgeWidth = 4, kBridgeDepth = 1.5;
// A guessed shape is torn if a gap this wide parts its hulls [detail]. If it tears again once it is
// mended, loose hulls of up to this share of its volume are dropped.
static const double kWidestSeam = 0.4, kMostLoose = 0.35;
static const int kMendingPasses = 3;
// One that a gap this wide still parts in the end is a misfit [detail]. So is one whose volume is
// less than a square of its radius that is this thick [clearance].
static const double kWorstSeam = 0.6, kFlattest = 0.1;
// At most this share of a solid of revolution may lie outside its silhouette or inside scenery.
static const double kMostUnseenRing = 0.2;
// It is a disc if it is less high than this share of its radius. Its outer rings begin at the
// second.
static const double kDiscHeight = 0.5, kOuterRings = 0.75;
// A lesser cluster is a mask's spill if this share of it lies this near to scenery [noise].
static const double kSpillShare = 0.7, kSpillBand = 2;
// A point is spill if it continues a surface beside the mask, whose depth changes by less than this
// from pixel to pixel, and if the object's other points are farther off than this [noise].
static const double kSpillStep = 3, kSpillReach = 4;
// Where points are sparse, that distance is at least this many times their usual spacing.
static const double kSpillSpacings = 2;
// If at most this share of an object's points stands out from the surfaces beside its mask, it is
// too thin to tell from them, and no point is dropped.
static const double kLeastSure = 0.4;
// The size of a guess is less certain than that of a mesh.
static const double kGuessedStrainSigma = 0.08;

// ---- Decomposition

// A part is convex if the root mean square depth of its samples is under this share of its
// thickness, but within the two limits [detail].
static const double kConcavityShare = 0.08, kLeastConcavity = 0.23, kMostConcavity = 1;
// A sample has the first weight if a camera would see a bulge of this height on it [noise], and
// otherwise the second.
static const double kBulge = 4, kSeenWeight = 3, kHiddenWeight = 0.4;
// An edge of a hull that is longer than this [detail] and passes outside the surface counts as a
// row of samples with this weight, as far as it is over so many sample spacings from the nearest.
static const double kLongChord = 35, kChordWeight = 30, kChordSpacings = 1.8;
// What a corner that the hull cuts off counts for, against a hollow that it covers.
static const double kShortfallShare = 0.7;
// A further hull must lower the root mean square depth of the whole surface by this share of the
// sample spacing.
static const double kLeastGain = 0.05;
// The surface is cut into this multiple of the allowed number of hulls before parts are merged.
static const double kOversplit = 1.7;
// The best cutting plane is also tried this far to either side [detail].
static const double kCutNudge = 1;
// Vertices of a hull, since MuJoCo's collisions slow down past 64: of a body's only hull; the least
// of any; those that its hulls share beyond that; and of a part while the surface is being cut.
static const int kSoleHullVertices = 60, kLeastVertices = 12, kSharedVertices = 220,
                 kPartVertices = 40;
// A vertex is dropped if it stands out by less than this share of the hull's thickness, but within
// the two limits [detail].
static const double kPruneShare = 0.03, kHullTolerance = 0.2, kMostPrune = 0.53;
// How far each hull reaches past a cut [detail].
static const double kSeamOverlap = 0.47;
// In MuJoCo, thinner hulls let dropped things through [clearance].
static const double kLeastThickness = 16.7;
// Mesh that lies this many sample spacings from a part's samples does not belong to that part.
static const double kSliverSpacings = 2;
// A prior is a cuboid if nearly all of it is within this angle and this share of the diagonal of
// one, and if the cuboid fits the points worse by no more than kCuboidMisfit [noise].
static const double kCuboidSlope = 15 * M_PI / 180, kCuboidError = 0.02, kCuboidMisfit = 0.1;
// The corners of a cuboid keep this many times closer to their mapped places than other vertices.
static const double kCuboidStiffness = 10000;

// ---- Objective

// The sigma of a vertex about its mapped place [detail].
static const double kVertexSigma = 2;
// The sigma of the map's strain after registration.
static const double kMapStrainSigma = 0.02;
// The sigma of the offset between linked vertices is this [detail], plus this share of the offset.
static const double kLinkSigma = 0.33, kLinkStrain = 0.06;
// Links reach through walls this thin, and across seams this wide [detail].
static const double kThinWall = 8, kSeamReach = 1.7;
// The weights of an observed point, which is already a mean of several; of a point on the outline;
// and of a point in empty space.
static const double kPointWeight = 2, kOutlineWeight = 3, kFreeSpaceWeight = 10;
// Beyond this distance, the pull out of empty space stops growing [noise].
static const double kFarExit = 5.3;
// A hidden point with empty space this near is kept from entering it [noise].
static const double kExitProbe = 3.3;
// Edges are checked against empty space at this spacing [noise].
static const double kEdgeStep = 8;
// The prior has this many samples, and one more per vertex.
static const int kLeastPriorSamples = 100;
// A body alone is fitted in this many steps of this many solves each. The coarseness starts at this
// value and falls by one in each step.
static const int kFitSteps = 5, kFitSolves = 3;
static const double kFirstCoarseness = 3;
// The weight that holds the unknowns of a frozen body at zero against any penalty.
static const double kFrozenWeight = 1e16;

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
// Nor does it take the centre of mass farther from the centroid than this share of the radius.
static const double kFarthestCenter = 0.28;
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
// The extra cost of a force with which scenery pushes a body down.
static const double kCeilingCost = 30;

// ---- Shape step

// A site's gap is closed from the first of these loads on, and with full weight from the second.
static const double kLeastLoad = 0.005, kFullLoad = 0.05;
// An overlap costs this many times as much as a gap of the same width.
static const double kOverlapPenalty = 5;
// Past this width of a gap or an overlap, the largest penalty falls with its square [clearance].
static const double kStiffGap = 3.3;
// From this many bodies on, the threads share one island.
static const int kLargeIsland = 4;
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
// Residuals, in weights, at which a body is seated, needs more contacts, and cannot be held at all.
static const double kSeatedResidual = 0.004, kLooseResidual = 0.003, kUnsupportableResidual = 0.2;
// A seated body with a larger residual than this under tilt gets a heavy end or a hidden base.
static const double kMarginalResidual = 0.01;
// Seating may end after a round that closed no wider gap than this [noise].
static const double kQuietGap = 1;

// ---- Margins

// Each time that a body moves, its margins of tilt and of wall friction grow by these steps, it
// keeps this share of its friction, and SPARCS's cost of its forces is multiplied by this.
static const double kTiltStep = 0.25, kWallCostStep = 30, kFrictionKept = 0.85,
                    kForceCostGrowth = 3;

// ---- SPARCS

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

// ---- Faults

// A body is at fault beyond this residual, in weights, or this overlap [clearance].
static const double kWorstResidual = 0.02, kWorstOverlap = 2.5;
// So it is if balance has made its fit this much worse, or put a vertex this far into empty space
// [noise].
static const double kWorstMisfit = 1.7, kWorstStray = 8;

#endif  // ATREST_SOLVER_TUNING_H_
