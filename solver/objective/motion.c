#include "solver/objective/motion.h"

#include "solver/tuning.h"

const bool* motion_widen(Arena* arena, const Body* body, const bool* loose) {
  if (body->vertex_count <= kFewVertices) return NULL;
  bool* wider = COPY(arena, bool, loose, body->vertex_count);
  for (int i = 0; i < body->links.count; i++) {
    const Link* link = &body->links.items[i];
    if (loose[link->vertex]) loosen_anchor(wider, link->to);
    for (int k = 0; k < link->to.count; k++) wider[link->vertex] |= loose[link->to.vertex[k]];
  }
  return wider;
}

Motion motion_create(Arena* arena, const Body* body, const bool* loose, int* size) {
  Motion motion = {body, *size, NEW(arena, int, body->vertex_count)};
  *size += 4;
  for (int i = 0; i < body->vertex_count; i++)
    motion.slots[i] = !loose || loose[i] ? (*size)++ : CARRIED;
  return motion;
}

static void spring_add(Spring* spring, int unknown, double factor) {
  int k = 0;
  while (k < spring->count && spring->unknown[k] != unknown) k++;
  if (k == spring->count) spring->unknown[spring->count++] = unknown;
  spring->factor[k] += factor;
}

void spring_add_map(Spring* spring, Motion motion, double share, Vec3 rest) {
  if (share != 0) spring_add(spring, motion.map, share);
  for (int k = 0; k < 3; k++) spring_add(spring, motion.map + 1 + k, component(rest, k));
}

void spring_add_anchor(Spring* spring, Motion motion, Anchor anchor, double factor) {
  for (int k = 0; k < anchor.count; k++) {
    const int vertex = anchor.vertex[k];
    const double share = factor * anchor.weight[k];
    if (motion.slots[vertex] == CARRIED) {
      spring_add_map(spring, motion, share, scale(motion.body->rest[vertex], share));
    } else {
      spring_add(spring, motion.slots[vertex], share);
    }
  }
}

Row row_along(const Spring* spring, Vec3 direction) {
  Row row = {.value = dot(spring->value, direction), .weight = spring->weight};
  for (int k = 0; k < spring->count; k++)
    row_add(&row, spring->unknown[k], scale(direction, spring->factor[k]));
  return row;
}

void motion_apply(Motion motion, const Vec3* step, Body* body) {
  const Vec3* map = step + motion.map;
  const Affine change = {{map[1], map[2], map[3]}, map[0]};
  for (int i = 0; i < body->vertex_count; i++) {
    int slot = motion.slots[i];
    body->vertices[i] =
        add(body->vertices[i], slot == CARRIED ? transform(change, body->rest[i]) : step[slot]);
  }
  body->map =
      (Affine){mat_add(body->map.linear, change.linear), add(body->map.offset, change.offset)};
}
