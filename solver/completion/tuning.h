// The tuning constants of shape completion.
// solver/tuning.h explains their units.
#ifndef ATREST_SOLVER_COMPLETION_TUNING_H_
#define ATREST_SOLVER_COMPLETION_TUNING_H_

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

#endif  // ATREST_SOLVER_COMPLETION_TUNING_H_
