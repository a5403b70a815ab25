// The tuning constants of recognition. solver/tuning.h explains their units. A cost is a mean loss:
// 0 for a perfect match, and 1 where nothing agrees.
#ifndef ATREST_SOLVER_RECOGNITION_TUNING_H_
#define ATREST_SOLVER_RECOGNITION_TUNING_H_

// ---- Templates

// A library mesh is prepared once for all scenes, so for a common depth camera's noise [m].
static const double kNominalNoise = 1.5e-3;
// The table of nearest samples reaches this far from the surface, in the mesh's diagonals.
static const double kTableReach = 0.08;
// Two samples are on different faces if the cosine between their normals is below this.
static const double kSameFace = 0.6;
// Exporters paint a mesh that has no colour in one grey between these, of 255.
static const int kDarkestPlaceholder = 100, kLightestPlaceholder = 210;

// ---- The cost of a pose

// The scale of the loss of a point's distance from the surface [noise].
static const double kDistanceSigma = 1.3;
// A point is missed beyond this many of those. A mask spills by the given share, and a mesh that
// misses more is too small for the object, which has the further cost for all of its points.
static const double kMissedSigmas = 2.5, kSpilledShare = 0.04, kMissedCost = 1.5;
// A real sensor also bends and scales what it sees, by about this share of an object's span. In the
// cost of a pose, that is part of the noise.
static const double kDistortion = 0.012;
// A rough mesh may be off by this many times as much as an exact one.
static const double kRoughSlack = 2;
// A point can lie on a sample if the cosine between their normals exceeds this.
static const double kNormalAgreement = 0.3;
// The scale of the loss of a colour, as a share of its brightness. The offset, of 255, is added to
// that brightness, since the hue of a dark pixel is noise.
static const double kColorSigma = 0.16, kDarkOffset = 50;
// Light makes a whole object brighter or darker by up to the first factor, and shading then changes
// each point by up to the second.
static const double kMostExposure = 1.6, kMostShading = 1.25;
// Between those, a side may be brighter or darker than the whole by the first factor, and each of
// its channels than the others by the second.
static const double kMostSideGain = 1.8, kMostSideTint = 1.12;
// The loss that stands in where either side has no colour. That is about the most that a true match
// leaves, so a shape alone must fit more closely.
static const double kUnknownColorLoss = 0.35;
// A shape speaks for itself if its points span many times the noise and cover much of the mesh: not
// at all at the first of each pair of numbers, and fully at the second. Its colours may then be
// off, as under hard light, so their loss counts only with the slope beyond the limit.
static const double kTellingSpan[2] = {50, 90}, kTellingShare[2] = {0.15, 0.25};
static const double kColorLossLimit = 0.5, kLimitedColorSlope = 0.15;
// A sample is in empty space or in the scenery from this depth, and fully so at twice that [noise].
static const double kIntrusionSlack = 1.5;
// A sample that lies on or just behind another object's surface counts this much as misplaced.
static const double kForeignShare = 0.5, kForeignDepth = 4;
// One outside all images counts this much: no camera speaks against it, nor for it.
static const double kUnframedShare = 0.03;
// The weight of the misplaced surface, which is measured against the geometric mean of the whole
// surface and the part that was seen.
static const double kMisplacedWeight = 3;
// The cost of a mesh whose surface is e times as large as what was seen. A patch fits many large
// meshes by chance, so of those that explain it, the one that assumes the least should win.
static const double kUnseenCost = 0.04;
// A scrap fits many meshes too. It has this cost if it spans the second number, and none from the
// first [noise].
static const double kScrapCost = 0.25, kScrapSpan[2] = {30, 15};

// ---- The light

// Fewer matched objects than this cannot tell a coloured light from a wrong match.
static const int kLeastLitObjects = 2;
// A light is white if its channels, as shares of their mean, are this near to 1 together.
static const double kNotableTint = 0.08;
// While those objects' median colour loss is over the first, the scale of that loss grows by the
// second factor, up to the third in all.
static const double kUsualColorLoss = 0.3, kColorSigmaStep = 1.25, kMostColorSlack = 3;

// ---- The search

// An object's points may span this many times a mesh's diameter, since masks spill.
static const double kMostOversize = 1.15;
// In the shortlist, the cost of a mesh that is e times as wide as the points.
static const double kShortlistSizeCost = 0.1;
// A mesh is not searched if even its best colour for each point leaves this loss.
static const double kMostPaletteLoss = 0.5;
// Two oriented pairs of points are alike if each cosine that describes them is within this.
static const double kPairTolerance = 0.3;
// Their lengths must agree within this share.
static const double kPairLengthShare = 0.08;
// A sample may anchor a pose at a point if their colours leave less than this loss.
static const double kMostAnchorLoss = 0.6;
// A mesh leaves the search once it trails the best by this cost: after the quick search, and after
// the thorough one.
static const double kQuickLead = 0.45, kThoroughLead = 0.25;
// Two placed surfaces are the same if they are this near on average [noise].
static const double kSameSurface = 1.3;

// ---- The choice

// A mesh matches if it costs less than this. Its score is then over one half.
static const double kMostMatchCost = 0.65;
// Meshes overlap where one is this deep inside the other, and fully so at twice that [noise of
// both together].
static const double kOverlapDepth = 1.8;
// The cost of a surface that lies wholly inside its neighbour. Much less than the second share
// costs little, since the fit parts things that merely touch too deeply.
static const double kOverlapCost = 4, kTouchingShare = 0.03;
// Nested things lie this much on each other's surface. Any more is one thing, matched twice.
static const double kMostCoincident = 0.5;
// A match is ambiguous if a mesh of another shape costs less than this much more.
static const double kAmbiguousLead = 0.04;
// A piece that was found without masks belongs to a matched mesh that has this share of its points
// within this distance [noise].
static const double kCoveredShare = 0.7, kCoveredDistance = 2;

#endif  // ATREST_SOLVER_RECOGNITION_TUNING_H_
