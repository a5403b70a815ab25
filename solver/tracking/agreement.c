#include "solver/tracking/agreement.h"

#include "solver/tracking/tuning.h"

// A share of contradicted points costs this many times a share of unexplained ones.
static const double kContradictionCost = 4;
// Beside a confirmed point, a covered one counts this much toward an object being in its place.
static const double kCoveredVote = 0.05;

static bool is_seen_through(const VisibilityView* view, int u, int v, double depth) {
  for (int y = v - EDGE_PIXELS; y <= v + EDGE_PIXELS; y++) {
    for (int x = u - EDGE_PIXELS; x <= u + EDGE_PIXELS; x++) {
      const double reading = empty_depth(view, x, y);
      if (reading > 0 && reading < depth) return false;
    }
  }
  return true;
}

Witness witness_of(const Scene* scene, SeenPoint seen) {
  const double noise = scene->units.noise;
  Witness found = {.kind = POINT_UNTESTED, .label = LABEL_IGNORED};
  for (int i = 0; i < scene->visibility.count; i++) {
    const VisibilityView* view = &scene->visibility.views[i];
    const Camera* camera = &view->camera;
    const Vec3 image = camera_project(camera, seen.position);
    const int u = (int)lround(clamp(image.x, -1, camera->width)),
              v = (int)lround(clamp(image.y, -1, camera->height));
    const double reading = empty_depth(view, u, v);
    if (reading <= 0) continue;
    const size_t pixel = (size_t)v * (size_t)camera->width + (size_t)u;
    const uint8_t* colors =
        scene->observation->view_count ? scene->observation->views[i].color : NULL;
    Witness own = {POINT_UNTESTED, i, (int)pixel, view->label[pixel],
                   colors ? colors + 3 * pixel : NULL};
    const double facing = dot(seen.normal, normalize(sub(camera->pose.offset, seen.position)));
    if (is_seen_through(view, u, v, image.z + kSeenThrough * noise)) {
      own.kind = POINT_THROUGH;
    } else if (facing > kLeastWitnessFacing) {
      const double nearer = (image.z - reading) * facing;
      own.kind = nearer > kConfirming * noise    ? POINT_COVERED
                 : nearer > -kConfirming * noise ? POINT_CONFIRMED
                                                 : POINT_UNTESTED;
    }
    if (own.kind > found.kind) found = own;
  }
  return found;
}

static bool is_near_shape(const Known* known, Vec3 p, double reach) {
  Neighbor found;
  if (!kdtree_nearest(&known->tree, p, hypot(reach, known->shape.spacing), 1, &found)) return false;
  return fabs(dot(sub(p, known->shape.samples[found.index]), known->shape.normals[found.index])) <
         reach;
}

static double share_explained(const Known* known, SeenPoints points, Affine pose) {
  const Affine back = affine_inverse(pose);
  const int count = imin(points.count, TESTED_SAMPLES);
  double share = 0;
  for (int i = 0; i < count; i++) {
    share += (double)is_near_shape(known, transform(back, points.items[i].position),
                                   kExplaining * points.noise) /
             count;
  }
  return share;
}

// Whether the object's own shape stands between a point and the camera, as a bowl's rim may.
static bool hides_itself(const Tracker* tracker, const Known* known, Affine back, SeenPoint seen) {
  const EstimatedBody* body = &known->object->body;
  const Vec3 eye = transform(back, tracker->scene.visibility.views[0].camera.pose.offset);
  const Vec3 way = normalize(sub(eye, seen.position));
  Span span;
  for (const Hull* hull = body->hulls; hull < body->hulls + body->hull_count; hull++) {
    if (hull_clip_line(hull, seen.position, way, &span) &&
        span.enter > kConfirming * tracker->scene.units.noise)
      return true;
  }
  return false;
}

Agreement agreement_of(const Tracker* tracker, int known, int object, Affine pose) {
  const Known* own = &tracker->known[known];
  const Memory memory = own->object->memory;
  const Affine back = affine_inverse(pose);
  const int count = imin(memory.points.count, TESTED_SAMPLES);
  Agreement a = {0};
  for (int i = 0; i < count; i++) {
    const SeenPoint seen = memory.points.items[i];
    const Witness witness = witness_of(&tracker->scene, seen_point_transform(pose, seen));
    a.through += witness.kind == POINT_THROUGH;
    if (object < 0 || witness.label != object) {
      a.foreign +=
          (double)(witness.kind == POINT_CONFIRMED && witness.label != LABEL_IGNORED) / count;
      continue;
    }
    a.behind += witness.kind == POINT_COVERED && !hides_itself(tracker, own, back, seen);
    if (witness.kind != POINT_CONFIRMED) continue;
    a.confirmed++;
    if (witness.color && memory.rgb)
      a.recolored += color_difference(witness.color, memory.rgb + 3 * (size_t)i);
  }
  const double tested = greater(kLeastTested, a.through + a.behind + a.confirmed);
  a.recolored /= greater(kLeastTested, a.confirmed);
  a.confirmed /= imax(1, count);
  a.through /= tested;
  a.behind /= tested;
  if (object >= 0) a.explained = share_explained(own, tracker->present[object].points, pose);
  a.cost = (1 - a.explained) + (1 - a.confirmed) / kContradictionCost + a.recolored +
           kContradictionCost * a.through + a.behind;
  return a;
}

bool is_disturbed(Agreement a) {
  return a.through > kDisturbedThrough || a.behind > kDisturbedBehind ||
         a.recolored > kMostRecolored;
}

bool is_supported(Agreement a) {
  return a.through <= kMostThrough && a.behind <= kMostBehind && a.recolored <= kMostRecolored &&
         (a.confirmed >= kLeastConfirmed || a.explained >= kLeastExplained);
}

bool is_sure(Agreement a) {
  return a.cost < kSureCost ||
         (!is_disturbed(a) && a.confirmed >= kSureConfirmed && a.recolored <= kRecognizedRecolored);
}

int object_in_its_place(Arena* scratch, const Tracker* tracker, int known) {
  const Known* own = &tracker->known[known];
  const Affine pose = own->object->body.pose;
  const int count = tracker->scene.object_count;
  double* votes = NEW(scratch, double, count);
  const SeenPoints points = own->object->memory.points;
  for (int i = 0; i < imin(points.count, TESTED_SAMPLES); i++) {
    const Witness witness =
        witness_of(&tracker->scene, seen_point_transform(pose, points.items[i]));
    if (witness.kind == POINT_CONFIRMED && witness.label >= 0) votes[witness.label]++;
  }
  // A camera that has moved may see only its other side, so the shape has a say too.
  const Vec3 middle = transform(pose, own->axes.offset);
  int best = -1;
  for (int b = 0; b < count; b++) {
    const Present* present = &tracker->present[b];
    if (distance(present->middle, middle) < (own->extent + present->extent) / 2)
      votes[b] += kCoveredVote * TESTED_SAMPLES * share_explained(own, present->points, pose);
    if (votes[b] > (best < 0 ? 0 : votes[best])) best = b;
  }
  return best;
}

// ---- The shape

// How far a sample of the shape lies in empty space or in scenery. One just behind the surface of
// another object is as bad as one far in empty space.
static double depth_displaced(const Scene* scene, int object, Vec3 p) {
  if (other_object_at(&scene->visibility, p, object) >= 0) return INFINITY;
  return greater(free_space_depth(&scene->visibility, p), -scenery_height(scene, p));
}

void review_shape(const Tracker* tracker, int known, Track* track) {
  const Known* own = &tracker->known[known];
  const EstimatedBody* body = &own->object->body;
  const SeenPoints points = tracker->present[track->object].points;
  const double near = kKeptWithin * points.noise;
  const Affine back = affine_inverse(track->pose);
  double missed[2] = {0}, stray[2] = {0};  // by `near`, and by twice that
  track->novel_share = 0;
  for (int i = 0; i < points.count; i++) {
    const SeenPoint seen = seen_point_transform(back, points.items[i]);
    if (seen_surface_at(&own->seen, seen.position, seen.normal, near) >= 0) continue;
    track->novel_share += 1.0 / points.count;
    SurfacePoint found;
    const bool is_near =
        union_nearest(body->hulls, body->hull_count, seen.position, NULL, 0, 2 * near, &found);
    missed[0] += (double)(!is_near || found.distance > near) / points.count;
    missed[1] += (double)!is_near / points.count;
  }
  for (int i = 0; i < TESTED_SAMPLES; i++) {
    if (own->shape.weights[i] == 1) continue;
    const double depth = depth_displaced(&tracker->scene, track->object,
                                         transform(track->pose, own->shape.samples[i]));
    for (int k = 0; k < 2; k++) stray[k] += (double)(depth > (k + 1) * near) / TESTED_SAMPLES;
  }
  track->shape = missed[1] > kRebuiltMissed || stray[1] > kRebuiltStray ? SHAPE_REBUILT
                 : missed[0] > kKeptMissed || stray[0] > kKeptStray     ? SHAPE_ADJUSTED
                                                                        : SHAPE_KEPT;
}

double share_displaced(const Tracker* tracker, int known) {
  const Known* own = &tracker->known[known];
  double share = 0;
  for (int i = 0; i < TESTED_SAMPLES; i++) {
    const Vec3 p = transform(own->object->body.pose, own->shape.samples[i]);
    share += (double)(depth_displaced(&tracker->scene, -1, p) >
                      kExplaining * tracker->scene.units.noise) /
             TESTED_SAMPLES;
  }
  return share;
}
