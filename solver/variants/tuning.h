// The constants of variants. Units are as in solver/tuning.h.
#ifndef ATREST_SOLVER_VARIANTS_TUNING_H_
#define ATREST_SOLVER_VARIANTS_TUNING_H_

// ---- What is drawn

// The default density is a guess that everyday things miss by about this factor either way.
static const double kMassFactor = 2;
// Friction goes down to this share of the default, or 0.3, as of plastic on wood. It never goes up,
// since a scene must not rest through raised friction.
static const double kLeastFrictionFactor = 0.375;
// MuJoCo takes the larger friction of two geoms, so independent draws would seldom give a slippery
// contact. This share of each draw is therefore common to the scene.
static const double kCommonFriction = 0.6;
// A guessed side moves by up to this share of the body's radius, and no more than this [noise].
// Views and neighbours stop most of it sooner, so the mean move is near the error of a guess.
static const double kGuessReach = 0.5, kMostGuessReach = 20;
// The same for a rough mesh, which is wrong by a few hundredths of its size.
static const double kMeshReach = 0.06, kMostMeshReach = 3;
// The field that moves a surface is a constant plus this many waves, of this many radians for each
// radius of the body. Opposite sides then move independently, and each moves as a whole.
enum { FIELD_WAVES = 3 };
static const double kWaveNumber = 1.5;
// At 1 a place is drawn evenly from its leeway. More favours the ends, so that a few variants span
// the range.
static const double kFieldContrast = 1.8;

// ---- Where a surface may go

// A surface is sampled at this spacing [noise], or at what gives it this many samples.
static const double kSampleSpacing = 2;
static const int kMostSamples = 3000;
// A seen face may give way or be covered by this much [noise].
static const double kSeenSlack = 0.15;
// A surface that moves comes no nearer than this to another body, unless it was already
// [clearance]. So it makes no new contact as the scene settles.
static const double kKeptGap = 8;
// A vertex may pass a wall, or a foot leave its level, by this much [clearance].
static const double kWallSlack = 0.1;
// Hulls of one body that are this near are joined, and what joins them stays [detail].
static const double kJoinedGap = 0.5;
// A vertex moves in by up to these shares of its distance from the seen surface, and of the depth
// of its hull beneath it.
static const double kInwardOfSeen = 0.9, kInwardOfDepth = 0.4;
// New surface lies no farther than this in front of a reading, and where the estimate hides
// it, no farther than the second beyond the outline [noise].
static const double kEmptySlack = 0.5, kRimWidth = 2;
// A hull gets up to this many new vertices, which let its large faces bulge. They are this share of
// its diagonal apart, and chosen among this many places.
static const int kMostAddedVertices = 16, kAddedCandidates = 60;
static const double kAddedSpacing = 0.12;
// No hull gets more vertices than this, which is the most that MuJoCo's documentation advises.
static const int kMostHullVertices = 64;
// A move that breaks a rule is cut to this share, up to so many times when the leeway is found and
// in each draw, and is then dropped.
static const double kShortened = 0.75;
static const int kFirstShortenings = 10, kDrawShortenings = 3;

// ---- Tests

// A variant may leave a body this much more unbalanced than the estimate does, in its weights.
static const double kExtraResidual = 0.003;
// Its points may lie this much farther from a body on average, and its seen surface may move
// this far [noise].
static const double kExtraFit = 0.2, kMostSeenShift = 0.35;
// The points and the samples of a body that its figures are measured on.
static const int kMeasuredPoints = 200;

#endif  // ATREST_SOLVER_VARIANTS_TUNING_H_
