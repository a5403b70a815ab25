// The tuning constants of the registration and the decomposition of a mesh.
// solver/tuning.h explains their units.
#ifndef ATREST_SOLVER_START_TUNING_H_
#define ATREST_SOLVER_START_TUNING_H_

#include <math.h>

// ---- The prior's surface

// About a hundred for each part of the finest decomposition.
static const int kSurfaceSamples = 5000;
// Edges are split to this share of the mesh's diagonal, which is short enough to follow a bend.
static const double kLongestEdge = 1.0 / 12;
// A mesh is a single sheet if this share of what the camera sees of it is its back.
static const double kSheetBackShare = 0.15;
// The thickness that such a sheet is given [clearance].
static const double kSheetThickness = 25;
// A mesh's winding means nothing if this share of the samples face against it.
static const double kMixedWindingShare = 0.02;
// So many samples are tested first with rays. If none is wrongly wound or buried, few others are.
static const int kPilotSamples = 400;
// A mesh has no holes or reversed patches to speak of if the vectors of its triangles' areas add up
// to less than this share of its area.
static const double kMostOpenShare = 1e-4;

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
// A point keeps its match until it has moved by this many sample spacings.
static const double kRematchSpacings = 0.2;
// The affine map that is nearest to a bend is fitted to so many samples.
static const int kAffineSamples = 1500;
// The steps of its stages: rigid, with a scale, affine, and bent.
static const int kRigidSteps = 4, kSimilarSteps = 10, kAffineSteps = 10, kBentSteps = 6;
// The points that they use. Empty space and the scenery are checked at so many samples per point.
static const int kSimilarPoints = 200, kAffinePoints = 400, kBentPoints = 800;
static const double kSamplesPerPoint = 1.5;
// If the mean loss is below this, no other start is tried.
static const double kGoodCost = 0.7;
// If it is above the first, that is too poor a fit to change the prior's size by the second share.
static const double kPoorCost = 1.2, kFarResizing = 0.2;
// A step may not shrink the prior to less than this share of its volume.
static const double kLeastVolumeRatio = 0.02;
// With these, the map and the vertices of an exact shape are all but rigid.
static const double kExactStrainSigma = 1e-6, kExactStiffness = 1e8;
// An exact shape that cannot be seated rigidly gets this stiffness. It is a misfit if a vertex then
// leaves its place by more than the second [detail].
static const double kYieldingStiffness = 8000, kMostYield = 1;

// ---- Search for a pose

// A few starts in a thousand are near the truth, so several of these succeed.
static const int kSearchStarts = 4000;
// Beside a mean loss of at most 1: the cost of a surface that lies wholly in empty or occupied
// space, and the most that a change of size costs.
static const double kMisplacedCost = 3, kResizedCost = 0.1;
// The object's points end within the second times the distance from their middle that holds this
// share of them. Farther ones are where its mask spills.
static const double kCoreShare = 0.85, kCoreReach = 1.4;
// Surface over background that has no depth, or outside all images, counts this much as misplaced.
// No camera speaks against it, but no mask and no occluder accounts for it either.
static const double kUnreadShare = 0.25;
// The cost of a size that is e times as large. A flat patch fits a face of any size, so of the
// sizes that explain the points, the one that assumes the least should win.
static const double kGrowthCost = 0.1;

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
// The best cutting plane is also tried this far to either side [detail], if the part has more
// samples than the second. Cuts are tried on the third number of samples at most.
static const double kCutNudge = 1;
static const int kLeastNudged = 400, kTrialSamples = 600;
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
// A mesh that fills this share of its cuboid is solid.
static const double kSolidCuboidShare = 0.9;
// The corners of a cuboid keep this many times closer to their mapped places than other vertices.
static const double kCuboidStiffness = 10000;

// ---- Hollows

// Two surfaces enclose a hollow if the normal of one meets the other within the angle of this
// cosine, as in a bore or a slot. The pits of a scan are seldom so regular.
static const double kFacingCosine = 0.95;
// A gap is a crack, and may be filled, if it is narrower than the first [clearance], or in a rough
// mesh than the second [detail].
static const double kNarrowestHollow = 25, kNarrowestRoughHollow = 4;
// Unless the user gives a tolerance, hulls may reach into a hollow by this share of its width from
// each side, which leaves a loose fit free, and by the second at least [clearance].
static const double kHollowShare = 0.015, kLeastHollowTolerance = 1.25;
// Elsewhere they may stand this far off the mesh [detail].
static const double kLooseTolerance = 1.7;
// Hollows are worth more hulls if those that it has reach this many tolerances into them, over the
// area of a square with this side [clearance], and over this share of their widths' squares. A bore
// has that share if it is a twelfth as deep as it is wide.
static const double kBlockingSlack = 1.5, kLeastHollowSide = 70, kLeastHollowWall = 0.25;
// On a mesh with this many triangles, which is most often a scan, a second decomposition takes most
// of a second and all hulls. It is tried only if the first left hulls to spare, and blocks this
// share of the surface.
static const int kSimpleMeshTriangles = 8000;
static const double kLeastBlockedShare = 0.03;
// So many samples of such a mesh tell whether it blocks that much.
static const int kScreenedSamples = 1200;
// It is kept if it fills at most this share as much of the hollows, and if the surface's mean
// distance from the hulls grows by less than the second [detail].
static const double kOpenedShare = 0.5, kOpeningCost = 0.15;
// Probes lie at this share of the tolerance, since a hull may reach a little farther between them.
static const double kProbeReserve = 0.9;
// Small triangles that get a probe of their own, at most.
static const int kMostTriangleProbes = 8000;
// Hulls that a given tolerance may take: as many as a user may give for one object.
static const int kMostHulls = 256;

#endif  // ATREST_SOLVER_START_TUNING_H_
