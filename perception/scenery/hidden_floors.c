#include "core/groups.h"
#include "geometry/kdtree.h"
#include "perception/scenery/hidden.h"
#include "perception/scenery/support.h"

enum { MOST_FLOORS = 4, LEAST_WALL_CELLS = 40 };
// An object's underside is where this share of its points lie below.
static const double kUnderside = 0.02;
// A slab that is this many reaches below an object is too far to be what it stands on.
static const double kFarthest = 1.5;
// Under a camera that looks straight down, the floor lies this many radii below the lowest points.
// A camera that looks level sees where objects end, and only the second is added [noise].
static const double kHiddenHeight = 0.3, kUnseenRim = 1;
// One floor serves the objects within this many reaches.
static const double kFloorReach = 3;
// The walls around them are within this many reaches of some object.
static const double kWallReach = 2;
// A floor is refused if this share of it was seen empty.
static const double kMostEmpty = 0.15;

static Vec3 lowest_point(Points points, Vec3 up) {
  const double height = points_height(points, (Plane){up, 0}, kUnderside);
  Vec3 best = points.items[0];
  for (int i = 1; i < points.count; i++)
    if (fabs(dot(points.items[i], up) - height) < fabs(dot(best, up) - height))
      best = points.items[i];
  return best;
}

static bool has_slab_beneath(const Survey* survey, Slabs slabs, Points points) {
  const Vec3 lowest = lowest_point(points, survey->up);
  for (const Slab* slab = slabs.items; slab < slabs.items + slabs.count; slab++) {
    const double rise = dot(slab->frame.linear.z, survey->up);
    const Affine to_slab = affine_inverse(slab->frame);
    if (is_steep(slab->frame.linear.z, survey->up) || rise < 0) continue;
    if (slab->is_endless && survey->frames->has_support) return true;
    if (transform(to_slab, lowest).z > kFarthest * survey->reach) continue;
    for (int i = 0; i < points.count; i++) {
      const Vec3 p = transform(to_slab, points.items[i]);
      if (p.z > 0 && (slab->is_endless || polygon_height(slab->outline, p) < survey->radius))
        return true;
    }
  }
  return false;
}

// Whether steep planes that face different ways are near the objects at a place.
static bool is_enclosed(const Survey* survey, Vec3 place) {
  Vec3 first = {0};
  for (const Flat* flat = survey->flats.items; flat < survey->flats.items + survey->flats.count;
       flat++) {
    int near = 0;
    for (int i = 0; i < flat->cells.count && is_steep(flat->plane.normal, survey->up); i++)
      near += flat->cells.items[i]->away < kWallReach * survey->reach &&
              distance(flat->cells.items[i]->point, place) < 2 * kFloorReach * survey->reach;
    if (near < LEAST_WALL_CELLS) continue;
    if (norm2(first) > 0 && !is_level(flat->plane.normal, first)) return true;
    first = flat->plane.normal;
  }
  return false;
}

// A floor under `place` for the objects that are marked. False if it was seen not to be there.
static bool add_floor(const Survey* survey, Vec3 place, const bool* needs_floor, Slabs* slabs) {
  const Vec3 toward = normalize(sub(survey->maps.items[0].camera.pose.offset, place));
  const double drop = kUnseenRim * survey->noise +
                      kHiddenHeight * survey->radius * square(square(dot(toward, survey->up)));
  const Flat flat = {.plane = plane_through(add_scaled(place, survey->up, -drop), survey->up)};
  const Face face = face_create(survey, &flat, NO_PLANE);
  const Affine to_face = affine_inverse(face.frame);
  const KdTree empty = kdtree_build(survey->arena, face.empty.items, face.empty.count);
  Points under = {0};
  for (int b = 0; b < survey->object_count; b++) {
    for (int i = 0; i < survey->objects[b].count && needs_floor[b]; i++) {
      const Vec3 p = transform(to_face, survey->objects[b].items[i]);
      if (p.z > 0 && p.z < survey->reach &&
          distance(survey->objects[b].items[i], place) < kFloorReach * survey->reach &&
          !kdtree_nearest(&empty, vec3(p.x, p.y, 0), face.cell, 1, &(Neighbor){0}))
        PUSH(survey->arena, under, p);
    }
  }
  const Polygon core = polygon_around(survey->arena, under.items, under.count, face.noise, 12);
  if (core.count < 3 || count_inside(core, face.empty, 0) * square(face.cell) >
                            kMostEmpty * rectangle_area(polygon_rectangle(core)))
    return false;
  const Polygon outline = face_extend(survey, &face, core);
  if (slabs->count) {
    PUSH(survey->arena, *slabs, slab_create(survey, &face, outline));
  } else {
    support_cover(survey, &face, outline, slabs);
  }
  return true;
}

// The largest group of the marked objects that are near each other. Returns its size, and its
// lowest point in `place`.
static int largest_group(const Survey* survey, const bool* is_marked, bool* is_member,
                         Vec3* place) {
  const int count = survey->object_count;
  int *groups = groups_create(survey->arena, count), *sizes = NEW(survey->arena, int, count),
      largest = 0;
  Box* boxes = NEW(survey->arena, Box, count);
  for (int b = 0; b < count; b++) {
    boxes[b] = box_around(survey->objects[b].items, survey->objects[b].count);
    for (int other = 0; other < b && is_marked[b]; other++)
      if (is_marked[other] && box_gap2(boxes[b], boxes[other]) < square(survey->radius))
        groups_join(groups, b, other);
  }
  for (int b = 0; b < count; b++) {
    sizes[group_of(groups, b)] += is_marked[b];
    if (sizes[group_of(groups, b)] > sizes[largest]) largest = group_of(groups, b);
  }
  double least = INFINITY;
  for (int b = 0; b < count; b++) {
    if (!is_marked[b] || group_of(groups, b) != largest) continue;
    is_member[b] = true;
    const Vec3 own = lowest_point(survey->objects[b], survey->up);
    if (dot(own, survey->up) >= least) continue;
    least = dot(own, survey->up);
    *place = own;
  }
  return sizes[largest];
}

bool hidden_floors_add(const Survey* survey, Slabs* slabs) {
  bool *needs_floor = NEW(survey->arena, bool, survey->object_count),
       *is_tried = NEW(survey->arena, bool, survey->object_count);
  int added = 0;
  for (int pass = 0; pass < MOST_FLOORS; pass++) {
    for (int b = 0; b < survey->object_count; b++) {
      needs_floor[b] = !is_tried[b] && survey->objects[b].count &&
                       !has_slab_beneath(survey, *slabs, survey->objects[b]);
    }
    Vec3 place = {0};
    // A lone thing that no mask vouches for is too little evidence for a further floor.
    const int least = survey->are_found && slabs->count ? 2 : 1;
    if (largest_group(survey, needs_floor, is_tried, &place) < least) break;
    added += is_enclosed(survey, place) && add_floor(survey, place, needs_floor, slabs);
  }
  if (added) {
    perception_warn(
        survey->options,
        arena_format(survey->arena,
                     "no view shows the floor that the objects stand on, so it is put under their "
                     "lowest points; if you know its plane, set %s",
                     support_setting(survey->frames)));
  }
  return added > 0;
}
