#include "validation/capacity.h"

#include "simulator/convert.h"
#include "validation/bounds.h"

// Shaking a scene, or pushing it into a heap, gives up to twice its contacts. Objects that stood
// apart also come to touch, so each gets room for one more face.
enum { STIRRED_FACTOR = 2, FACE_CONTACTS = 4 };
// A contact with sliding friction has this many rows in the pyramidal cone.
enum { PYRAMID_ROWS = 4 };
// Warp pads its arrays to tiles of this size.
enum { TILE = 16 };

Counts counts_of(const mjData* data) {
  const int others = data->ne + data->nf + data->nl;
  Counts counts = {data->ncon, others, others};
  for (const mjContact* at = data->contact; at < data->contact + data->ncon; at++) {
    counts.elliptic_rows += at->dim;
    counts.pyramidal_rows += imax(1, 2 * (at->dim - 1));
  }
  return counts;
}

Counts counts_max(Counts a, Counts b) {
  return (Counts){imax(a.contacts, b.contacts), imax(a.elliptic_rows, b.elliptic_rows),
                  imax(a.pyramidal_rows, b.pyramidal_rows)};
}

typedef struct {
  const CountedPart* part;
  int geom;
  GeomBounds bounds;
} Counted;

// By their masks, and unless they move as one or are parent and child. Pairs that a host excludes
// by name still count, which errs on the safe side.
static bool may_collide(const mjModel* model, int a, int b) {
  const int first = model->body_weldid[model->geom_bodyid[a]];
  const int second = model->body_weldid[model->geom_bodyid[b]];
  const bool are_kin = first && second &&
                       (model->body_weldid[model->body_parentid[first]] == second ||
                        model->body_weldid[model->body_parentid[second]] == first);
  return first != second && !are_kin &&
         ((model->geom_contype[a] & model->geom_conaffinity[b]) ||
          (model->geom_contype[b] & model->geom_conaffinity[a]));
}

static int round_up(int count) {
  return imax(1, (count + TILE - 1) / TILE) * TILE;
}

// Each part has the fixed geoms, so between two parts only the moving ones count.
static bool pass_broad_phase(const Counted* a, const Counted* b) {
  const mjModel *first = &a->part->tested->model, *second = &b->part->tested->model;
  const double margin = first->geom_margin[a->geom] + second->geom_margin[b->geom];
  if (bounds_gap(&a->bounds, &b->bounds, margin) > margin) return false;
  return a->part == b->part ? may_collide(first, a->geom, b->geom)
                            : first->body_weldid[first->geom_bodyid[a->geom]] &&
                                  second->body_weldid[second->geom_bodyid[b->geom]];
}

typedef struct {
  LIST(Counted) geoms;
  Box box;  // around its moving geoms
} PartGeoms;

static PartGeoms list_geoms(Arena* arena, const CountedPart* part) {
  const mjModel* model = &part->tested->model;
  PartGeoms own = {.box = box_empty()};
  for (int g = 0; g < model->ngeom; g++) {
    if (!geom_collides(model, g)) continue;
    const GeomBounds bounds = geom_bounds(model, part->tested->start, g);
    PUSH(arena, own.geoms, (Counted){part, g, bounds});
    for (int sign = -1; sign <= 1 && model->body_weldid[model->geom_bodyid[g]]; sign += 2)
      own.box =
          box_include(own.box, add_scaled(bounds.pose.offset, vec3(1, 1, 1), sign * bounds.radius));
  }
  return own;
}

static int count_pairs(const PartGeoms* a, const PartGeoms* b) {
  if (a != b && box_gap2(a->box, b->box) > 0) return 0;
  int pairs = 0;
  for (int i = 0; i < a->geoms.count; i++) {
    for (int j = 0; j < (a == b ? i : b->geoms.count); j++)
      pairs += pass_broad_phase(&b->geoms.items[j], &a->geoms.items[i]);
  }
  return pairs;
}

// Warp keeps the pairs of its broad phase in a buffer of `nconmax` too, and for objects of many
// hulls they outnumber the contacts. In a heap, each of their geoms comes near about one more.
Capacity capacity_of_parts(Arena* scratch, const CountedPart* parts, int count) {
  PartGeoms* geoms = NEW(scratch, PartGeoms, count);
  Counts most = {0};
  int pairs = 0, loose_geoms = 0, added = 0;
  for (int p = 0; p < count; p++) {
    const TestedModel* tested = parts[p].tested;
    geoms[p] = list_geoms(scratch, &parts[p]);
    for (int other = 0; other <= p; other++) pairs += count_pairs(&geoms[p], &geoms[other]);
    for (int i = 0; i < geoms[p].geoms.count; i++)
      loose_geoms += tested->slots[tested->model.geom_bodyid[geoms[p].geoms.items[i].geom]] >= 0;
    added += FACE_CONTACTS * tested->body_count;
    most.contacts += parts[p].most.contacts;
    most.elliptic_rows += parts[p].most.elliptic_rows;
    most.pyramidal_rows += parts[p].most.pyramidal_rows;
  }
  const int contacts = STIRRED_FACTOR * most.contacts + added;
  return (Capacity){most, pairs, round_up(imax(contacts, pairs + pairs / 2 + loose_geoms)),
                    round_up(STIRRED_FACTOR * most.pyramidal_rows + PYRAMID_ROWS * added)};
}
