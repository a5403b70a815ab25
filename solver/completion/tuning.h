// The tuning constants of shape completion.
// solver/tuning.h explains their units.
#ifndef ATREST_SOLVER_COMPLETION_TUNING_H_
#define ATREST_SOLVER_COMPLETION_TUNING_H_

// ---- Points, blocks and their growth

// A point within this distance of a face lies on it [noise].
static const double kFaceBand = 1.7;
// This share of the points may lie beyond a side of the bounding box.
static const double kStrayPoints = 0.005;
// Beyond a side that was seen, so may this share of the points that face its way.
static const double kBeyondFace = 0.03;
// Damps the turn of a box, which one flat face leaves open about its normal [rad⁻²].
static const double kTurnDamping = 1000;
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
// A thin wall may stand this far in empty space, since its rim is ragged in a depth image [noise].
static const double kRaggedRim = 1.7;
// Carving uses this many voxels along the diagonal.
static const int kCellsAcross = 70;
// The smallest voxel, and the depth of the steps that voxels leave in a surface [noise].
static const double kFinestCell = 1.3, kCarvedRoughness = 0.8;
// A side could rest on something if the z of its normal is below the first of these, and could
// carry something if it is above the second.
static const double kUnderside = -0.35, kTopSide = 0.7;
// A side moves out to meet masked pixels without a depth if that gains this share of the mask.
static const double kLeastUnread = 0.05;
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

// ---- The choice of a form. Errors and costs are mean distances [noise]; 0.3 is a perfect fit.

// The cost of a free form, and that of a surface that lies wholly where the object cannot be.
static const double kFreeFormCost = 1.2, kOutsideCost = 3;
// The ragged outline of a depth image puts this share of a right form there.
static const double kRaggedShare = 0.033;
// The faces of a real box are dented by this share of its diagonal.
static const double kDents = 0.004;
// The search for an axis looks at so many points.
static const int kAxisPoints = 600;
// A solid profile costs this much more than a cylinder or an ellipsoid that fits as well, and is
// refused beyond the second cost. An ellipsoid is refused beyond the third error.
static const double kProfileCost = 0.2, kWorstSolidProfile = 0.9, kWorstEllipsoid = 0.6;
// A solid of revolution with a larger error than this is only roughly round.
static const double kPoorForm = 1;
// Most round things stand upright, so the error about an upright axis is multiplied by this.
static const double kUprightFactor = 0.9;
// A camera looks along an axis if the cosine between them exceeds this.
static const double kEndOn = 0.85;
// Points are one flat face if their block is thinner than this share of its width.
static const double kFlatFace = 0.15;
// A free form becomes its convex hull if the views contradict at most this share of that.
static const double kMostRefuted = 0.02;
// Balls are not used if more than this share of the mask has no depth.
static const double kMostUnreadOfBalls = 0.27;

// ---- Round forms

// The weights of all points together in the fit of an ellipsoid and of a profile, and that of a
// place on a ring that lies in empty space.
static const double kEllipsoidWeight = 100, kProfileWeight = 200, kRingWeight = 3;
// The sigma of an ellipsoid's axes about their mean, as a share of it; and that of the two that
// are most alike about each other.
static const double kOvalSigma = 0.1, kTwinAxesSigma = 0.1;
// The sigma of the change in a profile's slope from one level to the next.
static const double kProfileBend = 0.5;
// The mean of the directions from an axis to the points has this length if they span about 85°.
static const double kOneSided = 0.91;
// Of a point's normal: it lies on a flat end if the part along the axis exceeds the first, on no
// wall if the part around it exceeds the second, and shows an inner wall if the inward part exceeds
// the third.
static const double kFlatNormal = 0.9, kMostAround = 0.6, kLeastInward = 0.35;
// It is a vessel if this share of the points shows an inner wall, and has a handle if the second
// stands out of it.
static const double kLeastInnerWall = 0.02, kLeastHandle = 0.015;
// An inner wall lies between these multiples of the radius, and a floor within the first.
static const double kFloorRadius = 0.6, kRimRadius = 1.25;
// The thickness of a vessel's wall or floor of which only one side was seen [noise].
static const double kVesselWall = 2;
// A wall that bulges by more than this gets two rings of hulls [detail].
static const double kMostBulge = 3.5;
// Where a profile has grown, at most this share of a ring may lie in empty space.
static const double kMostUnseenRing = 0.2;

// ---- Inflation

// The grid reaches past an unseen side by the first multiple of the points' extent that way, but at
// most by the second multiple of their width. It has at most so many cells.
static const double kDeepestBack = 1.3, kWidestBack = 0.7, kMostCells = 150000;
// Normals are rough, so a ball still touches its point if its radius is this share of its centre's
// depth, less the second [cells].
static const double kBallTouch = 0.9, kTouchSlack = 0.5;
// Distances run between the centres of cells, so a ball is made this much smaller. The smallest
// holds a cell and its six neighbours [cells].
static const double kBallShrink = 0.2, kLeastBall = 1.05;
// A ball's centre lies as deep as the first share of the depth that was seen within the third
// multiple of its radius, plus the second share of the radius for which there is room.
static const double kWrapShare = 0.7, kRoomShare = 0.35, kWrapReach = 1.3;
// A surface runs into hiding if the place this far along it lies at least the second behind
// something else [noise].
static const double kHidingProbe = 5, kHidingDepth = 3;
// Its ball rolls on for this share of its radius, as long as it keeps the second share of it.
static const double kHiddenRun = 0.7, kRunningBall = 0.6;

#endif  // ATREST_SOLVER_COMPLETION_TUNING_H_
