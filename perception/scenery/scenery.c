#include "perception/scenery/scenery.h"

#include <string.h>

#include "perception/scenery/hidden.h"
#include "perception/scenery/support.h"
#include "perception/up.h"

// A plane gets a slab if it has this many cells within so many reaches of an object. It also needs
// an area of this many square radii: less is more likely a facet of something round.
enum { LEAST_CELLS = 20, MOST_SLABS = 32 };
static const double kNear = 2, kLeastArea = 0.25;
// Until the objects' hidden sides are known, an endless support reaches this many times as far as
// all that was seen on it.
static const double kEndlessReach = 10;

static bool deserves_slab(const Survey* survey, const Flat* flat) {
  return flat_cells_near(flat, kNear * survey->reach) >= LEAST_CELLS &&
         flat_area_near(survey, flat, INFINITY) > kLeastArea;
}

static void add_slabs(const Survey* survey, int support, bool of_strips, Slabs* slabs) {
  for (int f = 0; f < survey->flats.count && slabs->count < MOST_SLABS; f++) {
    const Flat* flat = &survey->flats.items[f];
    if (f != support && flat->is_strip == of_strips && deserves_slab(survey, flat))
      slabs_add_flat(survey, f, slabs);
  }
}

bool surroundings_find(Survey* survey, UpSource source, Surroundings* found) {
  *found = (Surroundings){0};
  Slabs* slabs = &found->slabs;
  int support = NO_PLANE;
  const bool is_seen = support_find(survey, source, &support, slabs);
  if (survey->options.single_table) return is_seen;
  if (!is_seen && !hidden_floors_add(survey, slabs)) return false;
  add_slabs(survey, support, false, slabs);
  if (is_seen) hidden_floors_add(survey, slabs);
  // A strip may be the rim of a hidden wall, so it gets a slab of its own only after those.
  hidden_walls_add(survey, slabs);
  add_slabs(survey, support, true, slabs);
  found->hulls = coarse_hulls_build(survey, *slabs, leftovers_find(survey, *slabs));
  return true;
}

// ---- As bodies

static bool is_taken(const Observation* observation, const char* name) {
  for (int b = 0; b < observation->object_count; b++)
    if (strncmp(observation->objects[b].name, name, strlen(name)) == 0) return true;
  for (int i = 0; i < observation->scenery_count; i++)
    if (strcmp(observation->scenery[i].name, name) == 0) return true;
  return false;
}

// The first name of the form "scenery_wall3" that is free, also as the start of an object's.
static const char* free_name(Arena* arena, const Observation* observation, const char* word) {
  for (int number = 0;; number++) {
    const char* name = arena_format(arena, "scenery_%s%d", word, number);
    if (!is_taken(observation, name)) return name;
  }
}

static Scenery endless_support(Arena* arena, const Survey* survey, const Slab* slab, Affine pose) {
  Cloud corners = {NEW(arena, Vec3, slab->outline.count), NULL, slab->outline.count};
  for (int k = 0; k < corners.count; k++)
    corners.points[k] = transform(pose, slab->outline.corners[k]);
  const Box box = box_around(corners.points, corners.count);
  Scenery piece = support_slab(arena, (Affine){pose.linear, box_center(box)},
                               kEndlessReach * box_diagonal(box), survey->frames->support_friction);
  piece.points = corners;
  return piece;
}

// Its frame is at the middle of its bounding box. It has no hull if it has no volume.
static Scenery slab_piece(Arena* arena, const Slab* slab, Affine pose) {
  const int count = slab->outline.count;
  Box box = box_around(slab->outline.corners, count);
  box.low.z = -slab->thickness;
  const Vec3 middle = box_center(box);
  Vec3* corners = NEW(arena, Vec3, 2 * count);
  for (int k = 0; k < count; k++) {
    corners[k] = sub(slab->outline.corners[k], middle);
    corners[count + k] = add(corners[k], vec3(0, 0, box.low.z));
  }
  Scenery piece = {.pose = compose(pose, (Affine){mat_identity(), middle}),
                   .hulls = NEW(arena, Hull, 1),
                   .kind = slab->kind};
  piece.hull_count = hull_build(arena, corners, 2 * count, piece.hulls);
  return piece;
}

void scenery_from_surroundings(Arena* arena, const Survey* survey, const Surroundings* found,
                               Observation* observation) {
  const Slab* support = found->slabs.items;
  const Affine to_model = observation->world_to_model =
      up_model_frame(survey, observation->up_source,
                     plane_through(support->frame.offset, support->frame.linear.z));
  observation->scenery = NEW(arena, Scenery, found->slabs.count + found->hulls.count);
  observation->scenery_count = 0;
  for (const Slab* slab = support; slab < support + found->slabs.count; slab++) {
    const Affine pose = compose(to_model, slab->frame);
    Scenery piece = slab->is_endless ? endless_support(arena, survey, slab, pose)
                                     : slab_piece(arena, slab, pose);
    piece.name = slab == support
                     ? "support"
                     : free_name(arena, observation,
                                 is_level(slab->frame.linear.z, survey->up) ? "floor" : "wall");
    piece.friction = survey->frames->support_friction;
    if (piece.hull_count) observation->scenery[observation->scenery_count++] = piece;
  }
  for (const HullList* group = found->hulls.items; group < found->hulls.items + found->hulls.count;
       group++) {
    const Vec3 middle = transform(to_model, box_center(group->items[0].box));
    Scenery piece = {free_name(arena, observation, "thing"),
                     survey->frames->support_friction,
                     {mat_identity(), middle},
                     NEW(arena, Hull, group->count),
                     group->count,
                     .kind = SCENERY_HULLS};
    for (int h = 0; h < group->count; h++)
      piece.hulls[h] =
          hull_transform(arena, &group->items[h], compose(affine_inverse(piece.pose), to_model));
    observation->scenery[observation->scenery_count++] = piece;
  }
}
