// A wall that a camera sees edge-on shows only its rim. Bins and shelves are symmetric, so the wall
// is taken to be the mirror image of the one that faces it, moved to pass through that rim. It is
// refused if that puts it into empty space or through an object.
#include "core/statistics.h"
#include "geometry/polygon.h"
#include "perception/scenery/hidden.h"

// A rim's cells lie within this distance across the wall, and this near to its outline [noise].
static const double kRimWidth = 8, kRimSlack = 6;
// It needs this many cells, which span this share of the wall's extent in their direction.
enum { LEAST_CELLS = 60 };
static const double kLeastSpan = 0.55;
// It lies within this many reaches of an object.
static const double kFarthest = 2;
// The two walls are at least this many radii apart, and the rim may turn the wall by this slope.
static const double kLeastWidth = 1.5, kMostTurn = 0.05;
// This share of the rim's cells lies before the wall's face, since sensors fatten an edge.
static const double kFattened = 0.08;
// The wall is refused if this share of it was seen empty, or if this share of the objects' points
// lies in it or behind it [noise].
static const double kMostEmpty = 0.08, kMostObjects = 0.02, kPast = 3;
// Its flare is tried in steps of this angle to either side of the mirror image's.
static const double kFlareStep = 2 * M_PI / 180;
enum { FLARE_STEPS = 5, GRID = 16, BINS = 1024 };
// An object that no mask vouches for may be a rim or a wall if it is this slender, or if it is flat
// within this [noise] and this many radii long.
static const double kSlender = 5, kFlat = 9, kShortestWall = 2;
// Another slab ends at the wall if less than this share of it lies beyond.
static const double kStub = 0.3;

static bool may_be_wall(const Survey* survey, Points points) {
  if (!survey->are_found || points.count < 3) return false;
  const Box box = box_around_posed(points.items, points.count,
                                   affine_inverse(principal_frame(points.items, points.count)));
  const Vec3 size = sub(box.high, box.low);
  return size.x > kSlender * size.y ||
         (size.z < kFlat * survey->noise && size.x > kShortestWall * survey->radius);
}

// The cells that may be a rim: those that no slab explains, in the background or on a marked
// object.
static Cells rim_cells(const Survey* survey, Slabs slabs, const bool* is_suspect) {
  Cells cells = {0};
  for (const DepthMap* map = survey->maps.items; map < survey->maps.items + survey->maps.count;
       map++) {
    for (Cell* cell = map->cells; cell < map->cells + map->count; cell++) {
      const bool is_free =
          cell->label >= 0 ? is_suspect[cell->label] : cell->label == LABEL_BACKGROUND;
      if (is_free && cell->depth > 0 && cell->away < kFarthest * survey->reach &&
          slabs_height(slabs, cell->point) > kPast * cell->noise)
        PUSH(survey->arena, cells, cell);
    }
  }
  return cells;
}

// Whether a slab that was seen from either side stands for the wall already.
static bool is_known(const Survey* survey, Slabs slabs, const Slab* wall) {
  const Vec3 middle =
      transform(wall->frame, box_center(box_around(wall->outline.corners, wall->outline.count)));
  for (Slab* slab = slabs.items; slab < slabs.items + slabs.count; slab++) {
    if (fabs(dot(slab->frame.linear.z, wall->frame.linear.z)) > cos(2 * FLARE_STEPS * kFlareStep) &&
        slabs_height((Slabs){slab, 1, 1}, middle) < 2 * kRimWidth * survey->noise)
      return true;
  }
  return false;
}

// The mirror image, about an upright plane through the wall's origin. Its y axis is reversed again,
// so that the frame stays right-handed.
static Slab mirrored(const Survey* survey, const Slab* wall) {
  const Vec3 across = normalize(reject(wall->frame.linear.z, survey->up));
  const Mat3 mirror = mat_add(mat_identity(), outer(scale(across, -2), across));
  Slab image = *wall;
  image.frame.linear = mat_mul(mirror, wall->frame.linear);
  image.frame.linear.y = neg(image.frame.linear.y);
  image.outline.corners = NEW(survey->arena, Vec3, wall->outline.count);
  for (int k = 0; k < wall->outline.count; k++) {
    const Vec3 p = wall->outline.corners[wall->outline.count - 1 - k];
    image.outline.corners[k] = vec3(p.x, -p.y, 0);
  }
  image.kind = SCENERY_HIDDEN;
  return image;
}

// The cells' places on the image, when it is moved along `across` to pass through each. z is that
// move.
static Points on_image(const Survey* survey, Cells cells, const Slab* image, Vec3 across) {
  Points places = {0};
  const Affine to_image = affine_inverse(image->frame);
  const Vec3 way = mat_apply(to_image.linear, across);
  for (int i = 0; i < cells.count; i++) {
    const Vec3 p = transform(to_image, cells.items[i]->point);
    const Vec3 place = {p.x - way.x * p.z / way.z, p.y - way.y * p.z / way.z, p.z / way.z};
    if (place.z > kLeastWidth * survey->radius &&
        polygon_height(image->outline, place) < kRimSlack * survey->noise)
      PUSH(survey->arena, places, place);
  }
  return places;
}

// The places in the fullest window of moves.
static Points densest(const Survey* survey, Points places) {
  int counts[BINS + 1] = {0}, best = 0;
  const double bin = kRimWidth * survey->noise / 2;
  for (int i = 0; i < places.count; i++) counts[(int)lesser(places.items[i].z / bin, BINS)]++;
  for (int b = 0; b + 1 < BINS; b++)
    if (counts[b] + counts[b + 1] > counts[best] + counts[best + 1]) best = b;
  Points rim = {0};
  for (int i = 0; i < places.count; i++)
    if (fabs(places.items[i].z / bin - best - 1) < 1.5) PUSH(survey->arena, rim, places.items[i]);
  return rim;
}

// Moves the image onto the rim, and turns it along that. `line` receives the rim's frame.
static bool lay_on_rim(const Survey* survey, Points rim, Vec3 across, Slab* image, Affine* line) {
  if (rim.count < LEAST_CELLS) return false;
  const Affine own = principal_frame(rim.items, rim.count);
  const Vec3 along = normalize(vec3(own.linear.x.x, own.linear.x.y, 0));
  const Vec3* corners = image->outline.corners;
  const double extent = dot(sub(corners[farthest_along(corners, image->outline.count, along)],
                                corners[farthest_along(corners, image->outline.count, neg(along))]),
                            along);
  const double slope = own.linear.x.z / dot(own.linear.x, along);
  if (points_height(rim, (Plane){along, 0}, 0.98) - points_height(rim, (Plane){along, 0}, 0.02) <
          kLeastSpan * extent ||
      fabs(slope) > kMostTurn)
    return false;
  const Plane middle = plane_through(own.offset, vec3(-slope * along.x, -slope * along.y, 1));
  const double first = points_height(rim, middle, kFattened),
               last = points_height(rim, middle, 1 - kFattened);
  image->thickness = greater(last - first, 2 * survey->noise);
  image->frame.offset = add_scaled(image->frame.offset, across, own.offset.z + first);
  const Vec3 pivot = transform(image->frame, vec3(own.offset.x, own.offset.y, 0)),
             direction = mat_apply(image->frame.linear, along);
  const Mat3 turn = rotation_from_vector(scale(cross(direction, across), slope));
  image->frame = compose((Affine){turn, sub(pivot, mat_apply(turn, pivot))}, image->frame);
  *line = (Affine){frame_around(mat_apply(turn, direction)), pivot};
  return true;
}

// The shares of the wall in empty space and of the objects beyond its face, against their limits.
static double conflict(const Survey* survey, const bool* is_suspect, const Slab* wall) {
  const Box box = box_around(wall->outline.corners, wall->outline.count);
  double empty = 0, tested = 0, beyond = 0, points = 0;
  for (int i = 0; i < GRID * GRID; i++) {
    const int row = i / GRID;
    const Vec3 p = {box.low.x + (box.high.x - box.low.x) * (i % GRID + 0.5) / GRID,
                    box.low.y + (box.high.y - box.low.y) * (row + 0.5) / GRID,
                    -wall->thickness / 2};
    if (polygon_height(wall->outline, p) > 0) continue;
    tested++;
    empty += maps_see_past(survey->maps, transform(wall->frame, p), kPast);
  }
  const Affine to_wall = affine_inverse(wall->frame);
  for (const Points* own = survey->objects; own < survey->objects + survey->object_count; own++) {
    for (int i = 0; i < own->count && !is_suspect[own - survey->objects]; i++, points++) {
      const Vec3 p = transform(to_wall, own->items[i]);
      beyond += p.z < -survey->noise && p.z > -wall->thickness - kPast * survey->noise &&
                polygon_height(wall->outline, p) < -kPast * survey->noise;
    }
  }
  return empty / greater(tested, 1) / kMostEmpty + beyond / greater(points, 1) / kMostObjects;
}

// The flare nearest to the mirror image's that has little conflict.
static bool choose_flare(const Survey* survey, const bool* is_suspect, Affine line, Slab* wall) {
  const Affine image = wall->frame;
  Affine best = image;
  double least = INFINITY;
  for (int step = -FLARE_STEPS; step <= FLARE_STEPS; step++) {
    const Mat3 turn = rotation_from_vector(scale(line.linear.z, step * kFlareStep));
    wall->frame = compose((Affine){turn, sub(line.offset, mat_apply(turn, line.offset))}, image);
    const double cost = conflict(survey, is_suspect, wall) + fabs((double)step) / (FLARE_STEPS + 1);
    if (cost >= least) continue;
    least = cost;
    best = wall->frame;
  }
  wall->frame = best;
  return conflict(survey, is_suspect, wall) < 1;
}

// Floors and side walls may have grown past the place of the new wall.
static void end_others_at(const Survey* survey, const Slab* wall, Slabs slabs) {
  const Plane back = plane_through(transform(wall->frame, vec3(0, 0, -wall->thickness)),
                                   neg(wall->frame.linear.z));
  for (Slab* slab = slabs.items + 1; slab < slabs.items + slabs.count; slab++) {
    const Plane own = plane_transform(affine_inverse(slab->frame), back);
    const Polygon kept = polygon_cut(survey->arena, slab->outline, own);
    const double share = polygon_area(kept.corners, kept.count) /
                         polygon_area(slab->outline.corners, slab->outline.count);
    if (share < 1 - kStub || share > 1 - 1e-3) continue;
    slab->outline = polygon_around(survey->arena, kept.corners, kept.count, survey->noise / 2, 16);
  }
}

void hidden_walls_add(const Survey* survey, Slabs* slabs) {
  const int seen = slabs->count;
  if (seen < 2) return;
  bool* is_suspect = NEW(survey->arena, bool, survey->object_count);
  for (int b = 0; b < survey->object_count; b++)
    is_suspect[b] = may_be_wall(survey, survey->objects[b]);
  const Cells cells = rim_cells(survey, *slabs, is_suspect);
  for (int s = 1; s < seen; s++) {
    const Slab wall = slabs->items[s];
    if (!is_steep(wall.frame.linear.z, survey->up)) continue;
    const Vec3 across = normalize(reject(wall.frame.linear.z, survey->up));
    Slab image = mirrored(survey, &wall);
    Affine line;
    if (!lay_on_rim(survey, densest(survey, on_image(survey, cells, &image, across)), across,
                    &image, &line) ||
        is_known(survey, *slabs, &image) || !choose_flare(survey, is_suspect, line, &image))
      continue;
    end_others_at(survey, &image, *slabs);
    PUSH(survey->arena, *slabs, image);
  }
}
