#include "pipeline/host/hand_eye.h"

#include "core/statistics.h"
#include "simulator/convert.h"
#include "validation/geoms.h"

// The support may lie this many metres above or below the table, and farther by what a turn of the
// camera explains. That turn is the support's tilt, but at least this angle, since perception makes
// a support level that nearly is.
static const double kMostShift = 0.006, kLeastTurn = 0.5 * M_PI / 180;
// A face of the host is level within this angle, which allows for a mesh in single precision.
static const double kLevelFace = 1e-4;

// The support was seen if this many points lie on it, and no more than this many are tried.
enum { LEAST_PLACES = 20, MOST_PLACES = 200 };

typedef LIST(Vec3) Points;

static Vec3 middle_of(const Cloud* cloud, Affine to_model) {
  return box_center(box_around_posed(cloud->points, cloud->count, to_model));
}

// The distance from `from` straight down to a level face of the geom; negative if there is none.
static double drop_to_geom(const Host* host, int geom, Vec3 from) {
  const mjModel* model = host->model;
  const mjData* data = host->data;
  const mjtNum start[3] = {from.x, from.y, from.z}, down[3] = {0, 0, -1};
  const mjtNum boundless[3] = {0};  // a plane collides beyond the size that it is drawn at
  mjtNum normal[3] = {0};
  const int type = model->geom_type[geom];
  double drop;
  if (type == mjGEOM_MESH || type == mjGEOM_SDF) {
    drop = mj_rayMesh(model, data, geom, start, down, normal);
  } else if (type == mjGEOM_HFIELD) {
    drop = mj_rayHfield(model, data, geom, start, down, normal);
  } else {
    drop = mju_rayGeom(ROW(data->geom_xpos, geom, 3), ROW(data->geom_xmat, geom, 9),
                       type == mjGEOM_PLANE ? boundless : ROW(model->geom_size, geom, 3), start,
                       down, type, normal);
  }
  return normal[2] >= cos(kLevelFace) ? drop : -1;
}

// How far above `point` the host's highest level face within `reach` lies; NAN if there is none.
static double lift_to_host(const Host* host, Vec3 point, double reach) {
  const Vec3 from = add(transform(host->pose, point), vec3(0, 0, reach));
  double lift = NAN;
  for (int g = 0; g < host->model->ngeom; g++) {
    if (!host_geom_is_fixed(host, g) || !geom_collides(host->model, g)) continue;
    const double drop = drop_to_geom(host, g, from);
    if (drop >= 0 && drop <= 2 * reach) lift = fmax(lift, reach - drop);
  }
  return lift;
}

// The support's top face, in the model's frame.
static Plane top_of(const Scenery* support) {
  return plane_through(transform(support->pose, vec3(0, 0, support->hulls[0].box.high.z)),
                       support->pose.linear.z);
}

// Where to look for the host's table: where the support was seen, and not under the objects, which
// may lie in a bin that stands on it. Only a support that they hide is sought under them.
static Points places_on_support(Arena* arena, const Observation* observation,
                                const Cloud* background) {
  const Scenery* support = &observation->scenery[0];
  const Plane top = top_of(support);
  const Affine to_support = affine_inverse(support->pose);
  Points places = {0};
  for (int i = 0; i < background->count; i++) {
    const Vec3 p = transform(observation->world_to_model, background->points[i]);
    if (fabs(height_above(top, p)) < observation->noise &&
        hull_height(support->hulls, transform(to_support, p)) < observation->noise)
      PUSH(arena, places, p);
  }
  if (places.count >= LEAST_PLACES) return places;
  places.count = 0;
  for (int i = 0; i < observation->object_count; i++)
    PUSH(arena, places, middle_of(&observation->objects[i].cloud, observation->world_to_model));
  return places;
}

// The table is the face that is found at the median of the places.
static double lift_to_table(Arena* arena, const Host* host, Points places, Vec3 pivot,
                            double reach) {
  LIST(double) lifts = {0};
  for (int i = 0; i < places.count; i += 1 + places.count / MOST_PLACES) {
    const double lift =
        lift_to_host(host, vec3(places.items[i].x, places.items[i].y, pivot.z), reach);
    if (!isnan(lift)) PUSH(arena, lifts, lift);
  }
  return lifts.count ? quantile(lifts.items, lifts.count, 0.5) : NAN;
}

static Vec3 point_under_objects(const Observation* observation) {
  const Plane top = top_of(&observation->scenery[0]);
  Vec3 mean = {0};
  for (int i = 0; i < observation->object_count; i++) {
    const Vec3 middle = middle_of(&observation->objects[i].cloud, observation->world_to_model);
    mean = add_scaled(mean, middle, 1.0 / observation->object_count);
  }
  return add_scaled(mean, top.normal, -height_above(top, mean));
}

Correction hand_eye_find(Arena* arena, const Host* host, const Observation* observation,
                         const Cloud* background, double most_tilt) {
  const Vec3 normal = top_of(&observation->scenery[0]).normal, axis = cross(normal, vec3(0, 0, 1));
  Correction correction = {.motion = affine_identity(), .tilt = atan2(norm(axis), normal.z)};
  if (correction.tilt > most_tilt) return correction;

  // A camera may be turned about itself, or about the robot's base.
  const Vec3 pivot = point_under_objects(observation);
  const Vec3 eye = transform(observation->world_to_model, observation->viewpoint);
  const double lever = greater(distance(pivot, eye), lesser(norm(pivot), norm(eye)));
  const double reach = kMostShift + greater(correction.tilt, kLeastTurn) * lever;
  const double lift =
      host ? lift_to_table(arena, host, places_on_support(arena, observation, background), pivot,
                           reach)
           : 0;
  if (isnan(lift)) return correction;

  const Mat3 turn = rotation_from_vector(scale(normalize(axis), correction.tilt));
  correction.motion = (Affine){turn, add(sub(pivot, mat_apply(turn, pivot)), vec3(0, 0, lift))};
  correction.lift = lift;
  correction.is_found = true;
  return correction;
}

void hand_eye_apply(Arena* arena, Affine motion, Observation* observation) {
  observation->world_to_model = compose(motion, observation->world_to_model);
  for (int s = 0; s < observation->scenery_count; s++) {
    Scenery* piece = &observation->scenery[s];
    Cloud* points = &piece->points;
    piece->pose = compose(motion, piece->pose);
    points->points = COPY(arena, Vec3, points->points, points->count);
    for (int i = 0; i < points->count; i++)
      points->points[i] = transform(motion, points->points[i]);
  }
}
