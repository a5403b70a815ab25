#include "validation/capacity.h"

#include "simulator/convert.h"
#include "validation/geoms.h"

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

// A geom's bounding sphere and oriented bounding box.
typedef struct {
  int geom;
  Affine pose;
  double radius, margin;  // a plane has no radius
  Vec3 middle, half_size;
} Bounds;

static Bounds bounds_of(const mjModel* model, const mjData* data, int geom) {
  const Affine pose = geom_pose(data, geom);
  const mjtNum* box = ROW(model->geom_aabb, geom, 6);
  return (Bounds){geom,
                  pose,
                  model->geom_rbound[geom],
                  model->geom_margin[geom],
                  transform(pose, load_vec(box)),
                  load_vec(box + 3)};
}

static bool face_separates(const Bounds* a, const Bounds* b) {
  for (int i = 0; i < 3; i++) {
    const Vec3 normal = column(a->pose.linear, i);
    double reach = component(a->half_size, i) + a->margin + b->margin;
    for (int k = 0; k < 3; k++)
      reach += component(b->half_size, k) * fabs(dot(normal, column(b->pose.linear, k)));
    if (fabs(dot(normal, sub(b->middle, a->middle))) > reach) return true;
  }
  return false;
}

static bool are_near(const Bounds* a, const Bounds* b) {
  const double reach = a->radius + b->radius + a->margin + b->margin;
  const Vec3 apart = sub(b->pose.offset, a->pose.offset);
  if (a->radius == 0) return dot(apart, a->pose.linear.z) <= reach;
  if (b->radius == 0) return -dot(apart, b->pose.linear.z) <= reach;
  return norm2(apart) <= square(reach) && !face_separates(a, b) && !face_separates(b, a);
}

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

// Warp keeps the pairs of its broad phase in a buffer of `nconmax` too, and for objects of many
// hulls they outnumber the contacts. In a heap, each of their geoms comes near about one more.
Capacity capacity_of(Arena* scratch, const TestedModel* tested, Counts most) {
  const mjModel* model = &tested->model;
  Bounds* bounds = NEW(scratch, Bounds, model->ngeom);
  int count = 0, pairs = 0, loose_geoms = 0;
  for (int g = 0; g < model->ngeom; g++) {
    if (!geom_collides(model, g)) continue;
    bounds[count] = bounds_of(model, tested->start, g);
    for (int i = 0; i < count; i++)
      pairs += are_near(&bounds[i], &bounds[count]) && may_collide(model, bounds[i].geom, g);
    loose_geoms += tested->slots[model->geom_bodyid[g]] >= 0;
    count++;
  }
  const int added = FACE_CONTACTS * tested->body_count;
  const int contacts = STIRRED_FACTOR * most.contacts + added;
  return (Capacity){most, pairs, round_up(imax(contacts, pairs + pairs / 2 + loose_geoms)),
                    round_up(STIRRED_FACTOR * most.pyramidal_rows + PYRAMID_ROWS * added)};
}
