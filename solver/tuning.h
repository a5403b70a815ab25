// The solver's tuning constants: here those that its parts share, and in the included files those
// of each part. Those that belong to one numerical method alone, such as iteration limits and
// thresholds of rounding, stand in that method's file.
//
// A length is a multiple of one of the Units (solver/units.h), which its comment names in brackets:
// [noise], [detail] or [clearance]. Only those marked [m] are absolute. A "sigma" is a standard
// deviation, and a "weight" counts independent measurements.
#ifndef ATREST_SOLVER_TUNING_H_
#define ATREST_SOLVER_TUNING_H_

#include "solver/completion/tuning.h"
#include "solver/seating/tuning.h"
#include "solver/start/tuning.h"

// ---- Start

// In kg/m³, for an object whose mass and density are not given.
static const double kPriorDensity = 500;

// A body's hulls are cut against each other again once its vertices have moved this far from where
// its map takes them, as a root mean square [detail].
static const double kMostReshaping = 0.25;

// Bodies that are started between two reports of progress; fewer would leave threads idle.
static const int kBodiesPerReport = 64;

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
static const int kExitPixels = 24;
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
// An outline without depth counts if the depth is missing for this many pixels into the mask.
static const int kUnreadPixels = 8;
// A face can have been seen if the cosine to its camera exceeds this, which allows for pose error.
static const double kLeastFacing = -0.05;
// A point matches nothing farther than this many times the scale of the loss.
static const double kMatchSigmas = 6;
// Lines of sight kept per mask.
static const int kSightLines = 500;
// An object is taken to be solid to this depth behind its visible surface [noise].
static const double kSolidDepth = 8;

// ---- Scenery

// A point this near to the scenery lies on it [noise].
static const double kSceneryBand = 2.7;
// A slab is cut this far outside the objects [noise].
static const double kSlabRim = 13;
// A slab is so thick that an object dropped in MuJoCo cannot pass through it [m].
static const double kSlabThickness = 0.05;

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
// A hidden point with empty space this near is kept from entering it: a vertex, and a point on an
// edge [noise]. The second is below kDepthSlack, so that edges on a seen surface need no bound.
static const double kExitProbe = 3.3, kEdgeExitProbe = 1.5;
// Edges are checked against empty space at this spacing [noise].
static const double kEdgeStep = 8;
// The prior has this many samples, and one more per vertex.
static const int kLeastPriorSamples = 100;
// The pooled terms match every so many of a body's points that about this many are left, and this
// many more per vertex.
static const int kLeastMatchedPoints = 300, kMatchesPerVertex = 2;
// A body alone is fitted in this many steps of this many solves each. The coarseness starts at this
// value and falls by one in each step.
static const int kFitSteps = 4, kFitSolves = 2, kCoarseSolves = 1;
static const double kFirstCoarseness = 3;
// The weight that holds the unknowns of a frozen body at zero against any penalty.
static const double kFrozenWeight = 1e16;

// ---- Faults

// A body is at fault beyond this residual, in weights, or this overlap [clearance].
static const double kWorstResidual = 0.02, kWorstOverlap = 2.5;
// So it is if balance has made its fit this much worse, or put a vertex this far into empty space
// [noise].
static const double kWorstMisfit = 1.7, kWorstStray = 8;
// However it came about, so it is with a fit beyond this [noise].
static const double kWorstFit = 3;
// A point is missed if it lies this far off the surface, and a line of sight if it passes half as
// far beside it [noise].
static const double kMissed = 4;
// A body that misses the first share of either is doubtful, and with the second it is a misfit.
// Masks of a good segmenter spill by less than the first.
static const double kLooseMissed = 0.1, kWorstMissed = 0.3;
// A rough mesh is a misfit if, after its registration, its vertices move on average by this share
// of its radius, and by more than kMissed. A few may move farther, to mend a flaw of the mesh.
static const double kMostDeformation = 0.15;

// ---- Doubts

// One view of a free-standing thing shows about a third of its surface. A guess is doubtful if less
// than the first share was seen. A mesh supplies the rest, so its pose needs only the second.
static const double kLeastSeen = 0.11, kLeastSeenOfMesh = 0.05;
// Hidden room is measured this far out from the surface [noise].
static const double kFarthestRoom = 40;
// The size of a guess is doubtful if occluders hide this much room, in its own radii.
static const double kMostOccludedRoom = 0.2;
// For a loose form it is so with the first of these, or with the second in all hidden room.
static const double kLooseOccludedRoom = 0.028, kLooseHiddenRoom = 0.1;
// However large it is, so it is with this much hidden room [noise].
static const double kWideRoom = 6;
// A hull that spans a hollow may put this share of a surface kMissed deep in empty space.
static const double kMostStrayShare = 0.02;
// The shadow of a stereo camera takes a smaller share of a mask's depth than this.
static const double kMostUnread = 0.4;
// A box that shows only its top has about this share of its volume invented.
static const double kMostInvented = 0.75;
// Hulls of one material do not differ in density by this factor.
static const double kMostDensityChange = 3;
// Friction is seldom known better than to the rest of this share.
static const double kMostFrictionUsed = 0.85;

#endif  // ATREST_SOLVER_TUNING_H_
