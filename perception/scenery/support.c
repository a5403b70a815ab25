#include "perception/scenery/support.h"

#include "geometry/polygon.h"

// With a given gravity, a support may be this steep.
static const double kSteepest = 60 * M_PI / 180;
// An object is over a plane if no more than this share of its points lies this far under it
// [noise].
static const double kUnderShare = 0.05, kUnder = 8;
// A plane is the given one if it is within this angle, and this near to it [noise].
static const double kSameTurn = 3 * M_PI / 180, kSameHeight = 2.7;
// A found table is made level if it is this near to it: against a measured gravity, and in a given
// world. Beyond the second, an error of the camera's pose is likelier than one of the table's fit.
static const double kLevelWithGravity = 1 * M_PI / 180, kLevelWithWorld = 0.5 * M_PI / 180;
// The support is sought among the planes that have this many square radii within so many reaches.
static const double kLeastArea = 0.3, kNear = 1.5;
// This share of the objects must be over it.
static const double kLeastOver = 0.5;
// A box may hold this many empty points more than this many cells inside its sides.
enum { FEW_POINTS = 8 };
static const double kRagged = 1.5;
// What the box leaves of the surface gets a slab if it has this many square radii.
static const double kLeastRest = 0.5;

Scenery support_slab(Arena* arena, Affine top, double reach, double friction) {
  const Hull box = hull_of_box(arena, (Box){{-reach, -reach, -reach}, {reach, reach, 0}});
  return (Scenery){"support", friction, top, COPY(arena, Hull, &box, 1), 1, .is_slab = true};
}

static double share_over(const Survey* survey, Plane plane) {
  double share = 0;
  for (int b = 0; b < survey->object_count; b++)
    share += points_height(survey->objects[b], plane, kUnderShare) > -kUnder * survey->noise;
  return share / survey->object_count;
}

// Whether some object is over what was seen of the plane, or over its surroundings. Those are as
// wide as the plane itself, so a small patch beside the objects does not count.
static bool is_beneath_any(const Survey* survey, const Flat* flat) {
  const double width = sqrt(flat_area_near(survey, flat, INFINITY)) * survey->radius;
  double over = 0;
  for (const Points* own = survey->objects; own < survey->objects + survey->object_count; own++) {
    double least = INFINITY;
    for (int i = 0; i < flat->cells.count && own->count;
         i += sample_stride(flat->cells.count, 200)) {
      const Vec3 apart = sub(flat->cells.items[i]->point, own->items[own->count / 2]);
      least = lesser(least, norm(reject(apart, flat->plane.normal)));
    }
    over += least < width;
  }
  return over >= kLeastOver * survey->object_count;
}

// The largest plane near the objects that nearly all of them are over.
static int choose_flat(const Survey* survey) {
  int best = NO_PLANE;
  double most = 0;
  for (int f = 0; f < survey->flats.count; f++) {
    const Flat* flat = &survey->flats.items[f];
    const bool is_flat = is_level(flat->plane.normal, survey->up);
    const double area = flat_area_near(survey, flat, kNear * survey->reach);
    if (area < kLeastArea || !(is_flat || (survey->frames->has_gravity &&
                                           dot(flat->plane.normal, survey->up) > cos(kSteepest))))
      continue;
    if (!is_beneath_any(survey, flat)) continue;
    const double score = area * pow(share_over(survey, flat->plane), 8) * (is_flat ? 1 : 0.1);
    if (score <= most) continue;
    most = score;
    best = f;
  }
  return best;
}

static int given_flat(const Survey* survey) {
  const Plane given = survey->frames->support;
  for (int f = 0; f < survey->flats.count; f++) {
    Flat own = survey->flats.items[f];
    if (dot(own.plane.normal, given.normal) < cos(kSameTurn)) continue;
    own.plane = plane_through(own.cells.items[0]->point, given.normal);
    flat_fit_near_objects(&own, survey->reach, true);
    if (fabs(own.plane.offset - given.offset) < kSameHeight * survey->noise) return f;
  }
  return NO_PLANE;
}

static void level(Survey* survey, UpSource source, Flat* flat) {
  const double tilt = acos(lesser(1, dot(flat->plane.normal, survey->up)));
  if (source == UP_FROM_SURFACE || source == UP_FROM_WALLS) {
    survey->up = flat->plane.normal;
  } else if (tilt < (source == UP_FROM_GRAVITY ? kLevelWithGravity : kLevelWithWorld)) {
    const Vec3 some = survey->objects[0].items[0];
    flat->plane = plane_through(
        add_scaled(some, flat->plane.normal, -height_above(flat->plane, some)), survey->up);
    flat_fit_near_objects(flat, survey->reach / 2, true);
  } else if (source == UP_FROM_WORLD) {
    perception_warn(survey->options,
                    arena_format(survey->arena,
                                 "the support is %.1f° off level in the cameras' world, which is "
                                 "likely a hand-eye error; %s if it does slope",
                                 tilt / radians(1), pose_or_gravity(survey->frames)));
  }
}

// ---- Its extent

// Moves sides of the rectangle in until it is clear, each time past the deepest empty point, on the
// side that loses the least. Points of `kept` count as much as its whole area.
static Rectangle clear_rectangle(const Face* face, Rectangle rectangle, Points empty, Points kept) {
  for (int pass = 0; pass < 50; pass++) {
    const Box box = rectangle.box;
    Vec3 deepest = {0};
    double depth = 0, least = INFINITY;
    int inside = 0;
    for (int i = 0; i < empty.count; i++) {
      const Vec3 p = mat_apply_transposed(rectangle.turn, empty.items[i]);
      const double own = lesser(lesser(p.x - box.low.x, box.high.x - p.x),
                                lesser(p.y - box.low.y, box.high.y - p.y));
      inside += own > kRagged * face->cell;
      if (own > depth) deepest = p;
      depth = greater(depth, own);
    }
    if (inside <= FEW_POINTS) break;
    for (int side = 0; side < 4; side++) {
      Rectangle own = {rectangle.turn, box};
      double* ends[4] = {&own.box.low.x, &own.box.low.y, &own.box.high.x, &own.box.high.y};
      *ends[side] = component(deepest, side % 2);
      double loss = 1 - rectangle_area(own) / rectangle_area((Rectangle){own.turn, box});
      for (int i = 0; i < kept.count; i++)
        loss += (box_distance2(own.box, mat_apply_transposed(own.turn, kept.items[i])) > 0) /
                (double)kept.count;
      if (loss >= least) continue;
      least = loss;
      rectangle = own;
    }
  }
  return rectangle;
}

// The rectangle along an edge of the outline that holds most of what was seen and is wanted.
static Rectangle best_rectangle(const Survey* survey, const Face* face, Polygon outline) {
  Points empty = {0};
  for (int i = 0; i < face->empty.count; i += sample_stride(face->empty.count, 3000))
    PUSH(survey->arena, empty, face->empty.items[i]);
  Rectangle best = polygon_rectangle(outline);
  if (count_inside(rectangle_polygon(survey->arena, best), empty, kRagged * face->cell) <=
      FEW_POINTS)
    return best;
  double most = -1;
  for (int i = 0; i < outline.count; i++) {
    const Vec3 x = polygon_edge(outline, i).normal;
    Rectangle own = {.turn = {x, {-x.y, x.x, 0}, {0, 0, 1}}};
    own.box =
        box_around_posed(outline.corners, outline.count, (Affine){transpose(own.turn), {0, 0, 0}});
    own = clear_rectangle(face, own, empty, face->wanted);
    const Polygon polygon = rectangle_polygon(survey->arena, own);
    const double held = count_inside(polygon, face->seen, 0) / (face->seen.count + 1.0) +
                        count_inside(polygon, face->wanted, 0) / (face->wanted.count + 1.0);
    if (held <= most) continue;
    most = held;
    best = own;
  }
  return best;
}

void support_cover(const Survey* survey, const Face* face, Polygon outline, Slabs* slabs) {
  Arena* arena = survey->arena;
  const Rectangle rectangle = best_rectangle(survey, face, outline);
  const Polygon box = rectangle_polygon(arena, rectangle);
  PUSH(arena, *slabs, slab_of_rectangle(survey, face, rectangle));
  for (int side = 0; side < 4; side++) {
    const Polygon rest = polygon_cut(arena, outline, plane_flip(polygon_edge(box, side)));
    outline = polygon_cut(arena, outline, polygon_edge(box, side));
    if (polygon_area(rest.corners, rest.count) > kLeastRest * square(survey->radius))
      PUSH(arena, *slabs, slab_create(survey, face, rest));
  }
}

// The hull of all that was seen and is wanted.
static Polygon whole_outline(const Survey* survey, const Face* face) {
  Points all = {0};
  for (int i = 0; i < face->seen.count; i++) PUSH(survey->arena, all, face->seen.items[i]);
  for (int i = 0; i < face->wanted.count; i++) PUSH(survey->arena, all, face->wanted.items[i]);
  return polygon_around(survey->arena, all.items, all.count, 0, 24);
}

// The support is endless if that is asked for, or if nothing speaks against it.
static bool try_endless(const Survey* survey, const Face* face, Plane plane, Slabs* slabs) {
  const Rectangle rectangle = polygon_rectangle(whole_outline(survey, face));
  Slab slab = slab_of_rectangle(survey, face, rectangle);
  slab.kind = SCENERY_SLAB;
  slab.is_endless = survey->frames->has_support || survey->options.single_table ||
                    (slab_is_thick(&slab) && share_over(survey, plane) == 1 &&
                     count_inside(rectangle_polygon(survey->arena, rectangle), face->empty,
                                  kRagged * face->cell) <= FEW_POINTS);
  if (slab.is_endless) PUSH(survey->arena, *slabs, slab);
  return slab.is_endless;
}

bool support_find(Survey* survey, UpSource source, int* flat, Slabs* slabs) {
  const bool is_given = survey->frames->has_support;
  *flat = is_given ? given_flat(survey) : choose_flat(survey);
  if (*flat == NO_PLANE && !is_given) return false;
  Flat* own = *flat == NO_PLANE ? NEW(survey->arena, Flat, 1) : &survey->flats.items[*flat];
  if (is_given) {
    own->plane = survey->frames->support;
  } else {
    level(survey, source, own);
  }
  const Face face = face_create(survey, own, *flat);
  if (try_endless(survey, &face, own->plane, slabs)) return true;
  const Polygons parts = face_split(survey, &face);
  Polygon* outlines = NEW(survey->arena, Polygon, parts.count);
  int main = 0;
  for (int i = 0; i < parts.count; i++) {
    outlines[i] = face_extend(survey, &face, parts.items[i]);
    if (count_inside(outlines[i], face.wanted, -face.cell) >
        count_inside(outlines[main], face.wanted, -face.cell))
      main = i;
  }
  if (!parts.count) return false;
  support_cover(survey, &face, outlines[main], slabs);
  for (int i = 0; i < parts.count; i++)
    if (i != main) PUSH(survey->arena, *slabs, slab_create(survey, &face, outlines[i]));
  return true;
}
