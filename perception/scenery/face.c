#include "perception/scenery/face.h"

// A reading this far behind a plane shows that the plane is not there [noise]. One that belongs to
// a larger plane needs only the second, as a table does beside the floor of a bin. One that faces
// the same way within this cosine needs the third, since it may be the plane as the sensor bends
// it.
static const double kPast = 3.5, kPastOnLarger = 1.8, kAlike = 0.85, kPastIfAlike = 8;
// A reading is a reflection if its mirror image lies this near to another reading [noise].
static const double kMirrored = 15;
// Cells of a plane that are this many reaches from the objects are left out.
static const double kFarthest = 12;
// A plane should reach this many radii beyond an object that is within the second of it. One that
// can carry load should reach under objects at any height.
static const double kRim = 1, kTouching = 1.5;
// An object passes through a plane if this share of its points lies behind it.
// It then fills the plane for this many radii behind its visible surface: in a wall, and in a
// floor.
static const double kThrough = 0.1, kFillsWall = 0.3, kFillsFloor = 2.5;
// Readings between these depths behind a plane, on a surface that faces another way, are its own
// side or rim. They show where it ends far better than what is seen past them [noise].
static const double kNearestRim = 1.5, kFarthestRim = 8;
// About as many of a plane's cells are kept, besides those on its boundary.
enum { INNER_SAMPLES = 1500 };

static Vec3 local_point(const Face* face, Vec3 p) {
  const Vec3 own = mat_apply_transposed(face->frame.linear, sub(p, face->frame.offset));
  return vec3(own.x, own.y, 0);
}

static bool is_past(const Face* face, Plane plane, const Cell* cell) {
  if (cell->depth == 0 || (cell->plane == face->flat && cell->plane != NO_PLANE)) return false;
  const double least = cell->plane != NO_PLANE && cell->plane < face->flat ? kPastOnLarger
                       : dot(cell->normal, plane.normal) > kAlike          ? kPastIfAlike
                                                                           : kPast;
  return height_above(plane, cell->point) < -least * cell->noise;
}

// A shiny floor shows no depth of its own, but the mirror image of what stands on it.
static bool is_reflection(const DepthMap* map, Plane plane, const Cell* cell) {
  const Vec3 source = add_scaled(cell->point, plane.normal, -2 * height_above(plane, cell->point));
  double depth;
  const Cell* seen = cell_at(map, source, &depth);
  return seen && (seen->depth == 0 ? seen->label >= 0
                                   : fabs(seen->depth - depth) < kMirrored * cell->noise);
}

// Whether a cell without a reading is likely to look past the plane: it is the stereo shadow on
// something behind it, or, beside a wall, lies in a void that runs to the edge of the image.
static bool is_likely_past(const Cell* cell, const bool* past, bool is_wall) {
  for (int side = 0; side < 2; side++)
    if (cell->ends[side] == NO_CELL ? is_wall : past[cell->ends[side]]) return true;
  return false;
}

static bool is_surrounded(const DepthMap* map, int c, const bool* marks) {
  int marked = 0;
  for (int way = 0; way < 4; way++) {
    const int next = cell_toward(map, c, way, 1);
    marked += next == NO_CELL || marks[next];
  }
  return marked >= 3;
}

static bool is_rim(Plane plane, const Cell* cell) {
  const double behind = -height_above(plane, cell->point);
  return cell->depth > 0 && cell->label == LABEL_BACKGROUND && behind > kNearestRim * cell->noise &&
         behind < kFarthestRim * cell->noise && dot(cell->normal, plane.normal) < kAlike;
}

// `passes` is per object. Blockers outside `bounds` are not kept.
static void find_blockers(const Survey* survey, const DepthMap* map, Plane plane,
                          const bool* passes, Box bounds, Face* face) {
  const Affine to_face = compose(affine_inverse(face->frame), map->camera.pose);
  const bool is_wall = !is_level(plane.normal, survey->up);
  const double filled = (is_wall ? kFillsWall : kFillsFloor) * survey->radius;
  if (to_face.offset.z <= 0) return;
  Arena* scratch = arena_child(survey->arena);
  bool* past = NEW(scratch, bool, map->count);
  for (int c = 0; c < map->count; c++)
    past[c] = is_past(face, plane, &map->cells[c]) &&
              (face->flat != NO_PLANE || !is_reflection(map, plane, &map->cells[c]));
  for (int v = 0, c = 0; v < map->camera.height; v++) {
    for (int u = 0; u < map->camera.width; u++, c++) {
      const Cell* cell = &map->cells[c];
      if (is_rim(plane, cell)) PUSH(survey->arena, face->rim, local_point(face, cell->point));
      const bool is_doubtful = cell->label >= 0
                                   ? passes[cell->label] && cell->depth > 0
                                   : cell->depth == 0 && is_likely_past(cell, past, is_wall);
      if (!past[c] && !is_doubtful) continue;
      const Vec3 ray = mat_apply(to_face.linear, camera_ray(&map->camera, u, v));
      if (ray.z >= 0) continue;
      const double depth = -to_face.offset.z / ray.z;
      const Vec3 p = {to_face.offset.x + depth * ray.x, to_face.offset.y + depth * ray.y, 0};
      if (box_distance2(bounds, p) > 0) continue;
      if (past[c] && is_surrounded(map, c, past)) {
        PUSH(survey->arena, face->empty, p);
      } else if (is_doubtful && (cell->depth == 0 || depth < cell->depth + filled)) {
        PUSH(survey->arena, face->doubtful, p);
      }
    }
  }
  arena_release(scratch);
}

static void take_cells(const Survey* survey, const Flat* flat, Face* face) {
  const int stride = sample_stride(flat->cells.count, INNER_SAMPLES);
  int passed = 0;
  for (const DepthMap* map = survey->maps.items; map < survey->maps.items + survey->maps.count;
       map++) {
    for (int c = 0; c < map->count && face->flat != NO_PLANE; c++) {
      const Cell* cell = &map->cells[c];
      if (cell->plane != face->flat || cell->away > kFarthest * survey->reach) continue;
      int own = 0;
      for (int way = 0; way < 4; way++) {
        const int next = cell_toward(map, c, way, 1);
        own += next != NO_CELL && map->cells[next].plane == face->flat;
      }
      if (own < 2 || (own == 4 && passed++ % stride)) continue;
      PUSH(survey->arena, face->seen, local_point(face, cell->point));
      face->cell += (cell_width(map, cell) - face->cell) / face->seen.count;
    }
  }
}

static void want_object(const Survey* survey, Points points, Plane plane, Polygon seen,
                        Face* face) {
  const bool carries = is_level(plane.normal, survey->up);
  const double rim = kRim * survey->radius, near = kTouching * survey->radius;
  Points shadow = {0};
  double nearest = seen.count ? INFINITY : 0;
  for (int i = 0; i < points.count; i++) {
    if (!carries && fabs(height_above(plane, points.items[i])) > near) continue;
    PUSH(survey->arena, shadow, local_point(face, points.items[i]));
    nearest = lesser(nearest, polygon_height(seen, shadow.items[shadow.count - 1]));
  }
  if (nearest > (carries ? survey->reach : near)) return;
  const Polygon outline = polygon_around(survey->arena, shadow.items, shadow.count, 0, 8);
  for (int i = 0; i < 8 * outline.count; i++) {
    const double angle = i % 8 * M_PI / 4;
    PUSH(survey->arena, face->wanted,
         add_scaled(outline.corners[i / 8], vec3(cos(angle), sin(angle), 0), rim));
  }
}

Face face_create(const Survey* survey, const Flat* flat, int index) {
  const Plane plane = flat->plane;
  const Vec3 some = flat->cells.count ? flat->cells.items[0]->point : survey->objects[0].items[0];
  Face face = {
      {frame_around(plane.normal), add_scaled(some, plane.normal, -height_above(plane, some))},
      index,
      flat->cells.count ? flat->noise : survey->noise,
      .cell = 2 * survey->noise};
  take_cells(survey, flat, &face);
  const Polygon seen = polygon_around(survey->arena, face.seen.items, face.seen.count, 0, 12);
  bool* passes = NEW(survey->arena, bool, survey->object_count);
  for (int b = 0; b < survey->object_count; b++) {
    passes[b] = points_height(survey->objects[b], plane, kThrough) < -kPast * face.noise;
    // An object that leans out over a wall passes through its plane, and hides the wall under it.
    if (!passes[b] || !is_level(plane.normal, survey->up))
      want_object(survey, survey->objects[b], plane, seen, &face);
  }
  Box bounds = box_join(box_around(face.seen.items, face.seen.count),
                        box_around(face.wanted.items, face.wanted.count));
  // Room for a rectangle around it all, and for a wall to go on to its corner.
  const Vec3 spare = add_scaled(scale(sub(bounds.high, bounds.low), 0.3), vec3(1, 1, 0),
                                is_steep(plane.normal, survey->up) * kWallGrowth * survey->reach);
  bounds = (Box){sub(bounds.low, spare), add(bounds.high, spare)};
  for (int v = 0; v < survey->maps.count; v++)
    find_blockers(survey, &survey->maps.items[v], plane, passes, bounds, &face);
  return face;
}

int count_inside(Polygon polygon, Points points, double depth) {
  const Box box = box_around(polygon.corners, polygon.count);
  int count = 0;
  for (int i = 0; i < points.count; i++) {
    count += box_distance2(box, points.items[i]) == 0 &&
             polygon_height(polygon, points.items[i]) < -depth;
  }
  return count;
}
