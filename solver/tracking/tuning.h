// The tuning constants of tracking. solver/tuning.h explains their units.
#ifndef ATREST_SOLVER_TRACKING_TUNING_H_
#define ATREST_SOLVER_TRACKING_TUNING_H_

// ---- Points

// An object's cloud is thinned to this many pixels, and a memory to this many points.
enum { THINNED_PIXELS = 1500, MOST_REMEMBERED = 1000 };
// Samples of an earlier shape's surface, and how many of them are tested against empty space.
enum { SHAPE_SAMPLES = 1500, TESTED_SAMPLES = 300 };

// ---- Remembered points against the views

// A reading confirms a point within the first of its surface, and a view sees through it if all
// readings within a few pixels lie the second behind it [noise]. Edges shift by that many pixels.
static const double kConfirming = 2.5, kSeenThrough = 3;
enum { EDGE_PIXELS = 2 };
// A point that faces the camera less than this cosine is never confirmed or displaced.
static const double kLeastWitnessFacing = 0.25;
// An object is no longer as it was if more than the first share of the points that the views test
// is seen through, or more than the second lies behind its own present surface.
static const double kDisturbedThrough = 0.03, kDisturbedBehind = 0.15;
// It cannot be at a pose where that holds for these shares.
static const double kMostThrough = 0.1, kMostBehind = 0.3;
// Fewer tested points than this count as this many, so that a few outliers decide nothing.
static const double kLeastTested = 40;
// A pose is supported if this share of the remembered points is confirmed, or else if this share of
// the present points lies on the shape.
static const double kLeastConfirmed = 0.3, kLeastExplained = 0.6;
// A present point lies on the shape within this distance [noise], which allows for guessed sides.
static const double kExplaining = 4;
// Confirmed points must have their earlier colours, to within this mean color_difference.
static const double kMostRecolored = 0.2;
// A body has moved once its surface has gone this far on average [noise].
static const double kLeastMove = 2;

// ---- Correcting the labels

// A confirmed point claims the pixels within this many spacings of the remembered points.
static const double kClaimReach = 1.3;
// A label with this share of its pixels claimed is given to the claimants whole.
static const double kClaimedShare = 0.6;
// Fewer pixels than this are no object, and no change worth perceiving the scene again for.
enum { LEAST_LABEL_PIXELS = 40 };

// ---- Finding it again

// Two objects may be one if their colour histograms overlap by this share.
static const double kLeastLikeness = 0.3;
// Away from its place, an object is recognised if this share of its remembered points is confirmed,
// in colours that differ by no more than the second. True pairs stay under two thirds of that.
static const double kRecognizedConfirmed = 0.25, kRecognizedRecolored = 0.15;
// One that shows only other sides must have this share of its points explained, span this share of
// its shape, and have colours that overlap by this share.
static const double kRecognizedExplained = 0.9, kRecognizedExtent = 0.7, kRecognizedLikeness = 0.75;
// The colours alone tell from the first overlap on, or from the second if no other object has come.
static const double kTellingLikeness = 0.85, kLoneLikeness = 0.5;
// Then the extent of what is seen now lies within these factors of the earlier shape's.
static const double kLeastExtent = 0.5, kMostExtent = 1.5;
// Each new object is registered with this many of the earlier ones, the most alike first.
enum { MOST_CANDIDATES = 4 };
// One that is less alike than the first by this much is not tried.
static const double kCandidateLead = 0.4;
// No pose can explain points whose extent is this many times the shape's.
static const double kOutgrown = 1.2;
// In registration, guessed surface has this weight beside surface that was seen.
static const double kGuessedWeight = 0.15;
// A pose with a lower cost is right, so no wider search follows. So is an undisturbed one that has
// this share of the remembered points confirmed, even if much is seen now that its shape lacks.
static const double kSureCost = 0.3, kSureConfirmed = 0.35;
// An object whose earlier place is only hidden may still be there, so it is taken for a new
// object at this extra cost.
static const double kHiddenCost = 0.3;

// ---- What the views say of its shape

// The shape is kept if less than the first share of the present points is new and off it, and less
// than the second of its guessed surface is in empty space, each by this distance [noise].
static const double kKeptMissed = 0.02, kKeptStray = 0.02, kKeptWithin = 2;
// It is rebuilt if those shares exceed these, at twice that distance.
static const double kRebuiltMissed = 0.06, kRebuiltStray = 0.06;
// A hidden object has gone if this share of its surface is in empty space or in another object.
// So has one if as many of its remembered points lie on the present surface of something else.
static const double kGoneShare = 0.2;

#endif  // ATREST_SOLVER_TRACKING_TUNING_H_
