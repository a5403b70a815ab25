// What is given decides: gravity, then the support's plane. Otherwise each plane near the objects
// proposes its normal, and each pair of walls the direction that runs along both. A direction
// scores by how many objects would stand on something, and by how usual the camera's attitude would
// be. The z axis of a given world is kept unless it scores far worse than the best.
#include "perception/up.h"

// An object's underside is where this share of its points lie below.
static const double kUnderside = 0.03;
// An object that reaches this far through a plane does not stand on it [noise].
static const double kDeepest = 6;
// A plane with less than this many square radii near the objects counts in proportion. One that is
// less than this many radii wide proposes no direction.
static const double kSureArea = 1, kLeastWidth = 0.55;
// Objects on a floor that no view shows count for this much, against a floor that was seen.
static const double kUnseenFloor = 0.6;
// That grows by this factor if some other plane would be level too.
static const double kLevelBonus = 1.4;
// What the largest plane's size adds to its score, against 1 for all objects standing on it.
static const double kSizeBonus = 0.35;
// Cameras look level or down, and are seldom rolled. A direction this far from that has about half
// of its score, and none has less than the second share.
static const double kUsualTurn = 25 * M_PI / 180, kLeastPrior = 0.1;
// Two walls give a direction if they meet at more than this angle. Two that face each other give
// one if they open by more than the second.
static const double kLeastCorner = 50 * M_PI / 180, kLeastFlare = 8 * M_PI / 180;
// The score grows by this factor if all planes are level or upright within about this angle.
static const double kSquareBonus = 2, kSquare = 6 * M_PI / 180;
// A direction must score this many times as much as a nearly parallel plane's normal.
static const double kHandicap = 1.5;
// A given world is kept if its z axis has this share of the best score.
static const double kWorldShare = 0.2;
// Only the largest planes propose directions.
enum { MOST_FLATS = 12, MOST_OBJECTS = 32 };

typedef struct {
  Vec3 up;
  double score, prior;
  bool is_seen;  // the objects would stand on a plane that was seen
} Candidate;

typedef struct {
  const Survey* survey;
  const Flat* flats[MOST_FLATS];
  double sizes[MOST_FLATS], total;  // areas near the objects
  double trust[MOST_FLATS];
  double weights[MOST_FLATS];  // of their directions, which far planes tell as well
  double* gaps;                // per plane and object: the height of its underside
  int count;
} Evidence;

static Affine first_eye(const Frames* frames) {
  return frames->view_count ? frames->views[0].camera.pose
                            : (Affine){mat_identity(), frames->viewpoint};
}

static double attitude_prior(const Survey* survey, Vec3 up) {
  if (!survey->frames->view_count) return 1;  // a cloud's axes may be any
  const Vec3 own = mat_apply_transposed(first_eye(survey->frames).linear, up);
  const double turn = acos(lesser(1, hypot(lesser(own.y, 0), lesser(own.z, 0))));
  return kLeastPrior + (1 - kLeastPrior) * exp(-square(turn / kUsualTurn));
}

// From 1 for an object that touches a plane from above, to 0 for one that is far above it.
static double standing(const Survey* survey, double gap) {
  return gap < -kDeepest * survey->noise ? 0 : exp(-2 * greater(gap, 0) / survey->radius);
}

static double score_seen(const Evidence* evidence, Vec3 up) {
  const Survey* survey = evidence->survey;
  double score = 0;
  for (int b = 0; b < survey->object_count; b++) {
    double best = 0;
    for (int f = 0; f < evidence->count; f++) {
      if (is_level(evidence->flats[f]->plane.normal, up))
        best = greater(best, evidence->trust[f] *
                                 standing(survey, evidence->gaps[f * survey->object_count + b]));
    }
    score += best / survey->object_count;
  }
  for (int f = 0; f < evidence->count; f++) {
    if (is_level(evidence->flats[f]->plane.normal, up))
      score += kSizeBonus * evidence->sizes[f] / evidence->total;
  }
  return score;
}

// The floor is put under one object, so only the others are evidence for it.
static double score_unseen(const Survey* survey, Vec3 up) {
  const int count = imin(survey->object_count, MOST_OBJECTS);
  double heights[MOST_OBJECTS], best = 0;
  for (int b = 0; b < count; b++)
    heights[b] = points_height(survey->objects[b], (Plane){up, 0}, kUnderside);
  for (int lowest = 0; lowest < count; lowest++) {
    double score = -0.5;
    for (int b = 0; b < count; b++) score += standing(survey, heights[b] - heights[lowest]);
    best = greater(best, score);
  }
  return kUnseenFloor * best / count;
}

// The angle by which a plane misses being level, upright, or a wall that leans out as far as two
// others do, as in a bin.
static double skew(const Evidence* evidence, Vec3 normal, Vec3 up) {
  const double lean = asin(clamp(dot(normal, up), -1, 1));
  double least = lesser(fabs(lean), M_PI_2 - fabs(lean));
  for (int i = 0; i < evidence->count && lean > 0 && is_steep(normal, up); i++) {
    for (int j = 0; j < i; j++) {
      const Vec3 a = evidence->flats[i]->plane.normal, b = evidence->flats[j]->plane.normal;
      if (!is_level(a, b) && !is_level(a, normal) && !is_level(b, normal))
        least = lesser(least, fabs(dot(sub(a, normal), up)) + fabs(dot(sub(b, normal), up)));
    }
  }
  return least;
}

// The share of the planes that would not be skew.
static double squareness(const Evidence* evidence, Vec3 up) {
  double share = 0, total = 0;
  for (int f = 0; f < evidence->count; f++) {
    share += exp(-square(skew(evidence, evidence->flats[f]->plane.normal, up) / kSquare)) *
             evidence->weights[f];
    total += evidence->weights[f];
  }
  return total > 0 ? share / total : 0;
}

static Candidate rate(const Evidence* evidence, Vec3 up) {
  int walls = 0;
  double bonus = 1;
  for (int f = 0; f < evidence->count; f++) {
    const Vec3 normal = evidence->flats[f]->plane.normal;
    walls += is_steep(normal, up);
    if (dot(normal, up) > cos(kSquare) && evidence->weights[f] > kLeastWidth) bonus = kLevelBonus;
  }
  const double seen = score_seen(evidence, up),
               unseen = walls > 1 ? score_unseen(evidence->survey, up) : 0;
  return (Candidate){
      up, greater(seen, bonus * unseen) * (1 + kSquareBonus * square(squareness(evidence, up))),
      attitude_prior(evidence->survey, up), seen > bonus * unseen};
}

static void offer(const Evidence* evidence, Vec3 up, bool is_seen, Candidate* best) {
  Candidate candidate = rate(evidence, up);
  candidate.is_seen = is_seen;
  // Of nearly parallel directions the first decides, which is that of the largest plane.
  const double handicap = is_level(up, best->up) && best->is_seen ? kHandicap : 1;
  if (candidate.score * candidate.prior > handicap * best->score * best->prior) *best = candidate;
}

// The direction near `up` that the upright planes are most nearly parallel to.
static Vec3 along_walls(const Evidence* evidence, Vec3 up) {
  Mat3 scatter = {0}, axes;
  for (int f = 0; f < evidence->count; f++) {
    const Vec3 normal = evidence->flats[f]->plane.normal;
    if (fabs(dot(normal, up)) < sin(2 * kSquare))
      scatter = mat_add(scatter, outer(scale(normal, evidence->weights[f]), normal));
  }
  const Vec3 moments = symmetric_eigen(scatter, &axes);
  if (moments.y < 0.05 * moments.x) return up;  // they all face one way
  return dot(axes.z, up) < 0 ? neg(axes.z) : axes.z;
}

static void offer_walls(const Evidence* evidence, int i, int j, Candidate* best) {
  const Vec3 a = evidence->flats[i]->plane.normal, b = evidence->flats[j]->plane.normal;
  if (norm(cross(a, b)) > sin(kLeastCorner)) {
    for (int sign = -1; sign <= 1; sign += 2)
      offer(evidence, along_walls(evidence, scale(normalize(cross(a, b)), sign)), false, best);
  } else if (dot(a, b) < 0 && norm(cross(a, b)) > sin(kLeastFlare)) {
    offer(evidence, along_walls(evidence, normalize(add(a, b))), false, best);
    // With a third wall, there is one direction from which all three lean alike.
    for (int k = 0; k < evidence->count; k++) {
      const Vec3 c = evidence->flats[k]->plane.normal, up = normalize(cross(sub(a, c), sub(b, c)));
      if (fabs(dot(a, c)) < cos(kLeastCorner) && fabs(dot(b, c)) < cos(kLeastCorner))
        offer(evidence, dot(up, a) > 0 ? up : neg(up), false, best);
    }
  }
}

static Evidence gather(const Survey* survey) {
  Evidence evidence = {.survey = survey,
                       .total = 1e-9,
                       .gaps = NEW(survey->arena, double, MOST_FLATS * survey->object_count)};
  for (int f = 0; f < survey->flats.count && evidence.count < MOST_FLATS; f++) {
    const Flat* flat = &survey->flats.items[f];
    const double size = flat_area_near(survey, flat, 2 * survey->reach);
    evidence.flats[evidence.count] = flat;
    evidence.weights[f] = sqrt(flat_area_near(survey, flat, INFINITY));
    for (int b = 0; b < survey->object_count; b++)
      evidence.gaps[f * survey->object_count + b] =
          points_height(survey->objects[b], flat->plane, kUnderside);
    evidence.trust[evidence.count] = lesser(1, size / kSureArea);
    evidence.sizes[evidence.count++] = size;
    evidence.total += size;
  }
  return evidence;
}

static Candidate best_direction(const Evidence* evidence) {
  Candidate best = {0};
  for (int i = 0; i < evidence->count; i++)
    if (evidence->weights[i] > kLeastWidth)
      offer(evidence, evidence->flats[i]->plane.normal, evidence->trust[i] > 0, &best);
  for (int i = 0; i < evidence->count; i++)
    for (int j = 0; j < i; j++) offer_walls(evidence, i, j, &best);
  return best;
}

// A robot may hold its camera in any attitude, so that counts against a given world only if no
// surface would show under the objects either.
static bool world_is_upright(const Evidence* evidence, Candidate best) {
  const Candidate own = rate(evidence, vec3(0, 0, 1));
  const double prior = own.is_seen || !best.is_seen ? greater(own.prior, best.prior) : own.prior;
  return own.score * prior >= kWorldShare * best.score * best.prior;
}

static bool decide(Survey* survey, Observation* observation, Vec3 up, UpSource source,
                   const char* reason) {
  survey->up = up;
  observation->up_source = source;
  observation->up_reason = reason;
  return true;
}

bool up_find(Arena* arena, Survey* survey, Observation* observation) {
  const Frames* frames = survey->frames;
  if (frames->has_gravity) {
    return decide(survey, observation, normalize(neg(frames->gravity)), UP_FROM_GRAVITY,
                  "gravity is given");
  }
  if (frames->has_support) {
    return decide(survey, observation, frames->support.normal, UP_FROM_SUPPORT,
                  "the support's plane is given, and is taken as level");
  }
  const Evidence evidence = gather(survey);
  const Candidate best = best_direction(&evidence);
  if (best.score <= 0) return false;
  if (frames->has_world && world_is_upright(&evidence, best)) {
    return decide(survey, observation, vec3(0, 0, 1), UP_FROM_WORLD,
                  "the camera's pose is given, and the surfaces near the objects agree with its "
                  "world's z axis");
  }
  const char* cause =
      best.is_seen ? "the objects stand best on the surfaces that face this way"
                   : "no surface shows under the objects, and the walls around them run this way";
  const double pitch = asin(clamp(-dot(best.up, first_eye(frames).linear.z), -1, 1)) / radians(1);
  return decide(survey, observation, best.up, best.is_seen ? UP_FROM_SURFACE : UP_FROM_WALLS,
                frames->view_count ? arena_format(arena, "%s; the first camera then looks %.0f° %s",
                                                  cause, fabs(pitch), pitch < 0 ? "up" : "down")
                                   : cause);
}

Affine up_model_frame(const Survey* survey, UpSource source, Plane support) {
  const Frames* frames = survey->frames;
  const Vec3 up = survey->up;
  if (frames->has_world && up.z > 1 - 1e-9) return affine_identity();
  if (frames->has_world && source != UP_FROM_GRAVITY && source != UP_FROM_SUPPORT) {
    perception_warn(
        survey->options,
        arena_format(
            survey->arena,
            "the z axis of the cameras' world is %.0f° from the way up, so the model is "
            "turned upright, as \"world_to_model\" in the report says; if that is wrong, %s",
            acos(clamp(up.z, -1, 1)) / radians(1), pose_or_gravity(frames)));
  }
  Vec3 middle = {0};
  double count = 0;
  for (const Points* own = survey->objects; own < survey->objects + survey->object_count; own++)
    for (int i = 0; i < own->count; i++) middle = lerp(middle, own->items[i], 1 / ++count);
  Vec3 right = reject(first_eye(frames).linear.x, up);
  right = norm(right) > 0.1 ? normalize(right) : frame_around(up).x;
  const Vec3 origin = add_scaled(middle, support.normal, -height_above(support, middle));
  return affine_inverse((Affine){{right, cross(up, right), up}, origin});
}
