// A point's height above a face, and its distance beyond the face's edges, bound its distance from
// that face, and mostly equal it. The search is best-first: it opens the hull, or tests the face,
// that has the least bound, until no bound is below the best distance found.
#include "geometry/face_table.h"

#include "core/kernel.h"
#include "geometry/lanes.h"

typedef struct {
  LaneVec normal;
  Lanes offset;
} LanePlane;

// A spare lane has an offset of minus infinity.
typedef struct {
  LanePlane plane, edges[3];
} FaceBlock;

// A spare lane is empty.
typedef struct {
  LaneVec low, high;
} BoxBlock;

// Bounds that wait their turn. Each is a float whose last bits are replaced by an index.
typedef struct {
  LaneMask* keys;
  int blocks;
  int index_mask;
} Queue;

struct FaceTable {
  const Hull* hulls;
  int count;
  Vec3 origin;
  BoxBlock* boxes;
  FaceBlock* faces;
  int* first_block;  // per hull, and one more
  int* owners;       // per block of faces
  Queue hull_queue, face_queue;
};

static Queue queue_create(Arena* arena, int blocks) {
  int size = LANES;
  while (size < blocks * LANES) size *= 2;
  return (Queue){NEW_UNSET(arena, LaneMask, blocks), 0, size - 1};
}

static void set_plane(LanePlane* all, int lane, Vec3 normal, Vec3 point) {
  lane_set(&all->normal, lane, normal);
  all->offset[lane] = (float)-dot(normal, point);
}

static void add_faces(const FaceTable* table, int h) {
  const Hull* hull = &table->hulls[h];
  for (int f = 0; f < LANES * lane_blocks(hull->face_count); f++) {
    const int index = table->first_block[h] + f / LANES;
    FaceBlock* block = &table->faces[index];
    table->owners[index] = h;
    block->plane.offset[f % LANES] = -INFINITY;
    for (int k = 0; k < 3 && f < hull->face_count; k++) {
      const Vec3 from = hull->vertices[hull->faces[f].v[k]], normal = hull->planes[f].normal,
                 edge = sub(hull->vertices[hull->faces[f].v[(k + 1) % 3]], from);
      if (k == 0) set_plane(&block->plane, f % LANES, normal, sub(from, table->origin));
      set_plane(&block->edges[k], f % LANES, normalize(cross(edge, normal)),
                sub(from, table->origin));
    }
  }
}

FaceTable* face_table_create(Arena* arena, const Hull* hulls, int count) {
  FaceTable* table = NEW(arena, FaceTable, 1);
  *table = (FaceTable){hulls, count, count ? box_center(hulls->box) : vec3(0, 0, 0),
                       NEW_UNSET(arena, BoxBlock, lane_blocks(count)),
                       .first_block = NEW(arena, int, count + 1)};
  for (int h = 0; h < LANES * lane_blocks(count); h++) {
    const Box box = h < count ? hulls[h].box : box_empty();
    lane_set(&table->boxes[h / LANES].low, h % LANES, sub(box.low, table->origin));
    lane_set(&table->boxes[h / LANES].high, h % LANES, sub(box.high, table->origin));
  }
  for (int h = 0; h < count; h++)
    table->first_block[h + 1] = table->first_block[h] + lane_blocks(hulls[h].face_count);
  const int blocks = table->first_block[count];
  table->faces = NEW(arena, FaceBlock, blocks);
  table->owners = NEW_UNSET(arena, int, blocks);
  for (int h = 0; h < count; h++) add_faces(table, h);
  table->hull_queue = queue_create(arena, lane_blocks(count));
  table->face_queue = queue_create(arena, blocks);
  return table;
}

// Adds the bounds of the items in block number `block`, and returns their keys.
LANE_FUNCTION LaneMask queue_add(Queue* queue, Lanes bounds, int block) {
  const LaneMask keys = ((LaneMask)bounds & ~queue->index_mask) | (lane_numbers() + block * LANES);
  queue->keys[queue->blocks++] = keys;
  return keys;
}

// Takes a key out, and returns the least that is left.
LANE_FUNCTION int queue_remove(Queue* queue, int key) {
  LaneMask least = (LaneMask){0} + INT_MAX;
  for (int i = 0; i < queue->blocks; i++) {
    queue->keys[i] |= (queue->keys[i] == key) & INT_MAX;
    least = lanes_lesser_whole(least, queue->keys[i]);
  }
  return lanes_least(least);
}

LANE_FUNCTION Lanes heights_above(const LanePlane* planes, LaneVec p) {
  return lanes_dot(planes->normal, p) + planes->offset;
}

// Fills the queue with the hulls, and returns its least key.
LANE_FUNCTION int queue_hulls(const FaceTable* table, Queue* queue, LaneVec p) {
  LaneMask least = (LaneMask){0} + INT_MAX;
  queue->blocks = 0;
  for (int i = 0; i < lane_blocks(table->count); i++) {
    const BoxBlock* box = &table->boxes[i];
    least = lanes_lesser_whole(
        least, queue_add(queue, lanes_gap2(lanes_sub(box->low, p), lanes_sub(p, box->high)), i));
  }
  return lanes_least(least);
}

// Adds a hull's faces to the queue, and returns the least of their keys.
LANE_FUNCTION int queue_faces(const FaceTable* table, Queue* queue, int h, LaneVec p,
                              const Facing filters[2]) {
  const LaneVec first = lanes_of_vec(filters[0].direction),
                second = lanes_of_vec(filters[1].direction);
  const Lanes first_least = lanes_of((float)filters[0].least),
              second_least = lanes_of((float)filters[1].least);
  LaneMask least = (LaneMask){0} + INT_MAX;
  const FaceBlock* faces = table->faces;
  for (int i = table->first_block[h], end = table->first_block[h + 1]; i < end; i++) {
    const FaceBlock* block = &faces[i];
    const Lanes height = heights_above(&block->plane, p);
    Lanes beyond = {0};
    for (int k = 0; k < 3; k++) beyond = lanes_greater(beyond, heights_above(&block->edges[k], p));
    const LaneMask passes = (lanes_dot(block->plane.normal, first) > first_least) &
                            (lanes_dot(block->plane.normal, second) > second_least);
    const Lanes bounds =
        lanes_select(passes, height * height + beyond * beyond, lanes_of(INFINITY));
    least = lanes_lesser_whole(least, queue_add(queue, bounds, i));
  }
  return lanes_least(least);
}

// As union_contains, at the depth kBuried.
LANE_FUNCTION bool is_buried(const FaceTable* table, int except, Vec3 point) {
  const LaneVec p = lanes_of_vec(sub(point, table->origin));
  for (int i = 0; i < lane_blocks(table->count); i++) {
    const BoxBlock* box = &table->boxes[i];
    const LaneMask is_around = (lanes_gap2(lanes_sub(box->low, p), lanes_sub(p, box->high)) == 0) &
                               (lane_numbers() + i * LANES != except);
    for (unsigned bits = lanes_bits(is_around); bits; bits &= bits - 1) {
      const int h = i * LANES + __builtin_ctz(bits);
      Lanes top = lanes_of(-INFINITY);
      for (int k = table->first_block[h]; k < table->first_block[h + 1]; k++)
        top = lanes_greater(top, heights_above(&table->faces[k].plane, p));
      if (!lanes_bits(top >= (float)-kBuried)) return true;
    }
  }
  return false;
}

LANE_FUNCTION void try_face(const FaceTable* table, int index, Vec3 p, SurfacePoint* best) {
  const int h = table->owners[index / LANES], f = index - LANES * table->first_block[h];
  const Hull* hull = &table->hulls[h];
  const int* v = hull->faces[f].v;
  const Vec3 weights =
      triangle_nearest(hull->vertices[v[0]], hull->vertices[v[1]], hull->vertices[v[2]], p);
  const Vec3 point = triangle_point(hull->vertices, hull->faces[f], weights);
  if (distance2(point, p) < square(best->distance) &&
      (table->count == 1 ||
       !is_buried(table, h, add_scaled(point, hull->planes[f].normal, 2 * kBuried))))
    *best = (SurfacePoint){h, f, weights, point, distance(point, p)};
}

VECTOR_KERNEL bool face_table_nearest(FaceTable* table, Vec3 p, const Facing* filters,
                                      int filter_count, double reach, SurfacePoint* nearest) {
  *nearest = (SurfacePoint){.hull = -1, .distance = reach};
  if (!isfinite(norm2(p))) return false;
  const Facing any = {.least = -1},
               both[2] = {filter_count > 0 ? filters[0] : any, filter_count > 1 ? filters[1] : any};
  const LaneVec own = lanes_of_vec(sub(p, table->origin));
  Queue hulls = table->hull_queue, faces = table->face_queue;
  int hull_key = queue_hulls(table, &hulls, own), face_key = INT_MAX;
  for (;;) {
    const int hull_bound = hull_key & ~hulls.index_mask, face_bound = face_key & ~faces.index_mask;
    if (!(key_value(imin(hull_bound, face_bound)) < square(nearest->distance)))
      return nearest->hull >= 0;
    if (hull_bound <= face_bound) {
      face_key = imin(face_key, queue_faces(table, &faces, hull_key & hulls.index_mask, own, both));
      hull_key = queue_remove(&hulls, hull_key);
    } else {
      try_face(table, face_key & faces.index_mask, p, nearest);
      face_key = queue_remove(&faces, face_key);
    }
  }
}

VECTOR_KERNEL bool face_table_meets_line(const FaceTable* table, Vec3 p, Vec3 direction,
                                         double reach) {
  const LaneVec own = lanes_of_vec(sub(p, table->origin)), way = lanes_of_vec(direction);
  for (int h = 0; h < table->count; h++) {
    if (box_distance2(table->hulls[h].box, p) >= square(reach)) continue;
    Lanes enter = lanes_of(-INFINITY), leave = lanes_of(INFINITY);
    for (int i = table->first_block[h]; i < table->first_block[h + 1]; i++) {
      // Adding 0 turns a rate of −0 into +0, so that the line leaves a parallel plane at infinity.
      const LanePlane* planes = &table->faces[i].plane;
      const Lanes rate = lanes_dot(planes->normal, way) + 0, t = -heights_above(planes, own) / rate;
      enter = lanes_greater(lanes_select(rate < 0, t, enter), enter);
      leave = lanes_lesser(lanes_select(rate < 0, leave, t), leave);
    }
    float last = -INFINITY;
    for (int k = 0; k < LANES; k++) last = enter[k] > last ? enter[k] : last;
    if (!lanes_bits((leave < last) | (leave == -INFINITY))) return true;
  }
  return false;
}
