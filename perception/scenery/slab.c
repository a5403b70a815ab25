#include "perception/scenery/slab.h"

#include "core/statistics.h"
#include "geometry/polygon.h"

// So thick that an object dropped in MuJoCo cannot pass through [m], and the least [noise].
static const double kThickest = 0.05, kThinnest = 1.5;
// The sides are tested at so many places, this many cells inside the outline.
enum { SIDE_SAMPLES = 160 };
static const double kInset = 1.5;
// They are in empty space where a camera saw this far past them [noise]. A slab ends where this
// share of the places more is so than just behind its face.
static const double kPast = 3, kEmptyShare = 0.04;
// So many points of objects may lie in a slab, since masks spill.
enum { STRAY_POINTS = 3 };
// A rectangle may replace an outline that fills this share of it.
static const double kFilled = 0.9;
// A plane needs no slab if this share of its cells lies this near to earlier ones [noise].
static const double kCovered = 0.85, kCoverBand = 2;

static Points side_samples(Arena* arena, const Face* face, Polygon outline) {
  Polygon inner = outline;
  for (int i = 0; i < outline.count; i++) {
    Plane edge = polygon_edge(outline, i);
    edge.offset += kInset * face->cell;
    inner = polygon_cut(arena, inner, edge);
  }
  if (inner.count < 3) inner = outline;
  double around = 0;
  for (int i = 0; i < inner.count; i++)
    around += distance(inner.corners[i], inner.corners[(i + 1) % inner.count]);
  Points samples = {0};
  for (int i = 0; i < inner.count; i++) {
    const Vec3 from = inner.corners[i], to = inner.corners[(i + 1) % inner.count];
    const int count = 1 + (int)(SIDE_SAMPLES * distance(from, to) / around);
    for (int k = 0; k < count; k++) PUSH(arena, samples, lerp(from, to, (k + 0.5) / count));
  }
  return samples;
}

static int count_empty(const Survey* survey, const Face* face, Points samples, double depth) {
  int count = 0;
  for (int i = 0; i < samples.count; i++) {
    const Vec3 p = {samples.items[i].x, samples.items[i].y, -depth};
    count += maps_see_past(survey->maps, transform(face->frame, p), kPast);
  }
  return count;
}

// The depth behind the face at which objects begin.
static double room_before_objects(const Survey* survey, const Face* face, Polygon outline) {
  const Affine to_face = affine_inverse(face->frame);
  LIST(double) depths = {0};
  for (const Points* own = survey->objects; own < survey->objects + survey->object_count; own++) {
    for (int i = 0; i < own->count; i++) {
      const Vec3 p = transform(to_face, own->items[i]);
      if (p.z < -kPast * face->noise && polygon_height(outline, p) < -kInset * face->cell)
        PUSH(survey->arena, depths, -p.z);
    }
  }
  if (depths.count <= STRAY_POINTS) return INFINITY;
  return quantile(depths.items, depths.count, STRAY_POINTS / (depths.count - 1.0)) - face->noise;
}

static double find_thickness(const Survey* survey, const Face* face, Polygon outline) {
  const Points samples = side_samples(survey->arena, face, outline);
  const double least = lesser(kThinnest * face->noise, kThickest),
               most = clamp(room_before_objects(survey, face, outline), least, kThickest),
               stride = greater(face->noise / 2, most / 100);
  const double allowed = count_empty(survey, face, samples, least) + kEmptyShare * samples.count;
  for (int step = 1; least + step * stride < most; step++) {
    const double depth = least + step * stride;
    if (count_empty(survey, face, samples, depth) > allowed) return depth - stride;
  }
  return most;
}

bool slab_is_thick(const Slab* slab) {
  return slab->thickness >= kThickest;
}

Slab slab_of_rectangle(const Survey* survey, const Face* face, Rectangle rectangle) {
  return (Slab){compose(face->frame, (Affine){rectangle.turn, {0, 0, 0}}),
                rectangle_polygon(survey->arena, (Rectangle){mat_identity(), rectangle.box}),
                find_thickness(survey, face, rectangle_polygon(survey->arena, rectangle)),
                .kind = face->flat == NO_PLANE ? SCENERY_HIDDEN : SCENERY_SLAB};
}

Slab slab_create(const Survey* survey, const Face* face, Polygon outline) {
  const Rectangle rectangle = polygon_rectangle(outline);
  const Polygon around = rectangle_polygon(survey->arena, rectangle);
  double overhang = 0;
  for (int k = 0; k < around.count; k++)
    overhang = greater(overhang, polygon_height(outline, around.corners[k]));
  const bool is_filled =
      polygon_area(outline.corners, outline.count) > kFilled * rectangle_area(rectangle);
  if (is_filled && overhang < face->cell) return slab_of_rectangle(survey, face, rectangle);
  return (Slab){face->frame, outline, find_thickness(survey, face, outline),
                .kind = face->flat == NO_PLANE ? SCENERY_HIDDEN : SCENERY_SLAB};
}

double slabs_height(Slabs slabs, Vec3 p) {
  double least = INFINITY;
  for (const Slab* slab = slabs.items; slab < slabs.items + slabs.count; slab++) {
    const Vec3 own = mat_apply_transposed(slab->frame.linear, sub(p, slab->frame.offset));
    const double height = greater(own.z, -own.z - slab->thickness);
    if (height >= least) continue;
    least = lesser(least,
                   slab->is_endless ? height : greater(height, polygon_height(slab->outline, own)));
  }
  return least;
}

bool slabs_hide(Slabs slabs, Vec3 eye, Vec3 p) {
  for (const Slab* slab = slabs.items; slab < slabs.items + slabs.count; slab++) {
    const Vec3 from = mat_apply_transposed(slab->frame.linear, sub(eye, slab->frame.offset)),
               to = mat_apply_transposed(slab->frame.linear, sub(p, slab->frame.offset));
    if (from.z > 0 && to.z < 0 &&
        polygon_height(slab->outline, lerp(from, to, from.z / (from.z - to.z))) < 0)
      return true;
  }
  return false;
}

static bool is_covered(const Flat* flat, Slabs slabs) {
  int covered = 0, count = 0;
  for (int i = 0; i < flat->cells.count; i += sample_stride(flat->cells.count, 200), count++) {
    const Cell* cell = flat->cells.items[i];
    covered += slabs_height(slabs, cell->point) < kCoverBand * cell->noise;
  }
  return covered >= kCovered * count;
}

// An earlier part may have grown over this one. Its corners alone do not tell, since those of a
// shelf's board all lie in the walls.
static bool is_part_covered(const Face* face, Polygon part, Slabs slabs) {
  Vec3 middle = {0};
  for (int k = 0; k < part.count; k++)
    middle = add_scaled(middle, part.corners[k], 1.0 / part.count);
  for (int k = 0; k <= part.count; k++) {
    const Vec3 p = transform(face->frame, k < part.count ? part.corners[k] : middle);
    if (slabs_height(slabs, p) > kCoverBand * face->noise) return false;
  }
  return true;
}

void slabs_add_flat(const Survey* survey, int flat, Slabs* slabs) {
  if (is_covered(&survey->flats.items[flat], *slabs)) return;
  const Face face = face_create(survey, &survey->flats.items[flat], flat);
  const Polygons parts = face_split(survey, &face);
  for (int i = 0; i < parts.count; i++) {
    if (!is_part_covered(&face, parts.items[i], *slabs))
      PUSH(survey->arena, *slabs,
           slab_create(survey, &face, face_extend(survey, &face, parts.items[i])));
  }
}
