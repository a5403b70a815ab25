#include "perception/support.h"

#include "core/random.h"
#include "geometry/kdtree.h"

// Lengths are multiples of the observation's noise.
// The depth of a flat table scatters and bends by this much.
static const double kPlaneBand = 2.7;
// The table is sought this near to the objects, where walls and floors are rare.
static const double kTableReach = 53;
static const int kLeastTablePoints = 20;
// A found table is made level if it is this near to it: against a measured gravity, and in a world
// that is only presumed to be z-up.
static const double kLevelWithGravity = 1 * M_PI / 180, kLevelWithWorld = 3 * M_PI / 180;
// The grid on which the table is traced outward.
static const double kTableCell = 27;
// Until the objects' hidden sides are known, the support reaches this many times as far as all that
// was seen on it.
static const double kSlabReach = 10;

typedef LIST(Vec3) Points;

static Affine first_eye(const Frames* frames) {
  return frames->view_count ? frames->views[0].camera.pose
                            : (Affine){mat_identity(), frames->viewpoint};
}

static Points object_points(Arena* scratch, const Frames* frames) {
  Points points = {0};
  for (int i = 0; i < frames->object_count; i++) {
    const Cloud* cloud = &frames->objects[i].cloud;
    for (int k = 0; k < cloud->count; k += 1 + cloud->count / 200)
      PUSH(scratch, points, cloud->points[k]);
  }
  return points;
}

static Points background_near(Arena* scratch, const Cloud* background, Points objects,
                              double reach) {
  KdTree tree = kdtree_build(scratch, objects.items, objects.count);
  Points near = {0};
  for (int i = 0; i < background->count; i++) {
    Neighbor found;
    if (kdtree_nearest(&tree, background->points[i], reach, 1, &found))
      PUSH(scratch, near, background->points[i]);
  }
  return near;
}

// Background points on the plane; none if it cuts through the objects or is a wall.
static int plane_score(Plane plane, Points near, Points objects, const Frames* frames,
                       double noise) {
  if (frames->has_gravity && dot(plane.normal, normalize(frames->gravity)) > -cos(radians(60)))
    return 0;
  int on = 0, below = 0;
  double lowest = INFINITY;
  for (int i = 0; i < objects.count; i++) {
    below += height_above(plane, objects.items[i]) < -3 * kPlaneBand * noise;
    lowest = lesser(lowest, height_above(plane, objects.items[i]));
  }
  if (below > objects.count / 20) return 0;
  for (int i = 0; i < near.count; i += 1 + near.count / 2000)
    on += fabs(height_above(plane, near.items[i])) < kPlaneBand * noise;

  // Objects touch a table but need not touch a wall, so a plane that none comes near scores less.
  return lowest < 5 * kPlaneBand * noise ? on : on / 3;
}

static Plane facing(Plane plane, Vec3 eye) {
  return height_above(plane, eye) >= 0 ? plane : plane_flip(plane);
}

// The best plane through the points near `plane`; its normal is kept if `keep_normal`.
static Plane refine_plane(Arena* scratch, Plane plane, Points near, double noise,
                          bool keep_normal) {
  Vec3* on = NEW(scratch, Vec3, near.count);
  for (int pass = 0; pass < 4; pass++) {
    int count = 0;
    for (int i = 0; i < near.count; i++) {
      if (fabs(height_above(plane, near.items[i])) < kPlaneBand * noise)
        on[count++] = near.items[i];
    }
    if (count < 3) break;
    Affine frame = principal_frame(on, count);
    Vec3 normal = dot(frame.linear.z, plane.normal) < 0 ? neg(frame.linear.z) : frame.linear.z;
    plane = plane_through(frame.offset, keep_normal ? plane.normal : normal);
  }
  return plane;
}

// RANSAC over the background beside the objects.
static bool find_plane(Arena* scratch, const Frames* frames, Points objects, double noise,
                       Plane* plane) {
  Points near = background_near(scratch, &frames->background, objects, kTableReach * noise);
  if (near.count < 10 * kLeastTablePoints)
    near = background_near(scratch, &frames->background, objects, 4 * kTableReach * noise);
  Random random = {1};
  int best = 0;
  for (int trial = 0; trial < 300 && near.count >= 3; trial++) {
    Vec3 p[3];
    for (int k = 0; k < 3; k++) p[k] = near.items[random_below(&random, near.count)];
    Vec3 normal = cross(sub(p[1], p[0]), sub(p[2], p[0]));
    if (norm2(normal) == 0) continue;
    Plane candidate = facing(plane_through(p[0], normalize(normal)), first_eye(frames).offset);
    int score = plane_score(candidate, near, objects, frames, noise);
    if (score > best) {
      best = score;
      *plane = candidate;
    }
  }
  if (best < kLeastTablePoints) return false;
  *plane = refine_plane(scratch, *plane, near, noise, false);

  // A table that is level within the camera's error is level.
  Vec3 up = frames->has_gravity ? normalize(neg(frames->gravity)) : vec3(0, 0, 1);
  double error = frames->has_gravity ? kLevelWithGravity : kLevelWithWorld;
  if ((frames->has_gravity || frames->has_world) && dot(up, plane->normal) > cos(error)) {
    Vec3 middle = principal_frame(objects.items, objects.count).offset;
    middle = add_scaled(middle, plane->normal, -height_above(*plane, middle));
    *plane = refine_plane(scratch, plane_through(middle, up), near, noise, true);
  }
  return true;
}

// A z-up world is kept. Any other is turned upright, with the origin on the table under the
// objects.
static Affine model_frame(const Frames* frames, Plane plane, Points objects) {
  Vec3 up = frames->has_gravity ? normalize(neg(frames->gravity)) : plane.normal;
  if (frames->has_world && up.z > 1 - 1e-9) return affine_identity();
  Vec3 middle = principal_frame(objects.items, objects.count).offset;
  Vec3 right = reject(first_eye(frames).linear.x, up);
  right = norm(right) > 0.1 ? normalize(right) : frame_around(up).x;
  Vec3 origin = add_scaled(middle, plane.normal, -height_above(plane, middle));
  return affine_inverse((Affine){{right, cross(up, right), up}, origin});
}

// The background on the plane that is joined to the objects' places, by a flood over a grid.
static Points table_points(Arena* arena, Arena* scratch, const Cloud* background, Plane plane,
                           Points objects, double noise) {
  enum { SIDE = 129, UNSEEN = 0, ON_PLANE = 1, JOINED = 2 };
  const Mat3 frame = frame_around(plane.normal);
  const Vec3 middle = principal_frame(objects.items, objects.count).offset;
  uint8_t* grid = NEW(scratch, uint8_t, SIDE* SIDE);
  int *cells = NEW(scratch, int, background->count), *stack = NEW(scratch, int, SIDE* SIDE),
      top = 0;
  for (int i = 0; i < background->count + objects.count; i++) {
    bool is_object = i >= background->count;
    Vec3 p = is_object ? objects.items[i - background->count] : background->points[i];
    Vec3 local = scale(mat_apply_transposed(frame, sub(p, middle)), 1 / (kTableCell * noise));
    if (greater(fabs(local.x), fabs(local.y)) > (SIDE - 5) / 2.0) continue;
    if (!is_object && fabs(height_above(plane, p)) > 2 * kPlaneBand * noise) continue;
    int cell = ((int)lround(local.y) + SIDE / 2) * SIDE + (int)lround(local.x) + SIDE / 2;
    if (!is_object) cells[i] = cell;
    if (is_object && grid[cell] != JOINED) stack[top++] = cell;
    grid[cell] = is_object ? JOINED : ON_PLANE;
  }
  while (top > 0) {
    int cell = stack[--top];
    for (int k = 0; k < 9; k++) {
      int next = cell + (k / 3 - 1) * SIDE + k % 3 - 1;
      if (grid[next] != ON_PLANE) continue;
      grid[next] = JOINED;
      stack[top++] = next;
    }
  }
  Points table = {0};
  for (int i = 0; i < background->count; i++)
    if (grid[cells[i]] == JOINED) PUSH(arena, table, background->points[i]);
  return table;
}

Scenery support_slab(Arena* arena, Affine top, double reach, double friction) {
  const Hull box = hull_of_box(arena, (Box){{-reach, -reach, -reach}, {reach, reach, 0}});
  return (Scenery){"support", friction, top, COPY(arena, Hull, &box, 1), 1, .is_slab = true};
}

bool support_find(Arena* arena, Arena* scratch, const Frames* frames, Observation* observation,
                  Error* error) {
  Points objects = object_points(scratch, frames);
  Plane plane = frames->support;
  if (!frames->has_support && !find_plane(scratch, frames, objects, observation->noise, &plane)) {
    return FAIL(error, ERROR_INPUT,
                "support: no flat table shows in the background beside the objects; leave it "
                "unlabelled (0) in the mask, or set \"support\": {\"plane\": [a, b, c, d]}");
  }
  Affine to_model = model_frame(frames, plane, objects);
  Points table =
      table_points(arena, scratch, &frames->background, plane, objects, observation->noise);
  for (int i = 0; i < table.count; i++) table.items[i] = transform(to_model, table.items[i]);
  observation->world_to_model = to_model;
  const Box all = box_join(box_around(table.items, table.count),
                           box_around_posed(objects.items, objects.count, to_model));

  const Plane top = plane_transform(to_model, plane);
  const Vec3 middle = add_scaled(box_center(all), top.normal, -height_above(top, box_center(all)));
  observation->scenery = NEW(arena, Scenery, 1);
  observation->scenery[observation->scenery_count++] =
      support_slab(arena, (Affine){frame_around(top.normal), middle},
                   kSlabReach * box_diagonal(all), frames->support_friction);
  observation->scenery->points = (Cloud){table.items, NULL, table.count};
  return true;
}
