#include "solver/contact/piles.h"

#include "core/groups.h"

Piles piles_find(Arena* arena, const Scene* scene, Pairs pairs, Sites sites) {
  int* groups = groups_create(arena, scene->body_count);
  for (int i = 0; i < sites.count; i++) {
    const int* body = pairs.items[sites.items[i].pair].body;
    if (is_free(scene, body[0]) && is_free(scene, body[1])) groups_join(groups, body[0], body[1]);
  }
  Piles piles = {NEW(arena, Pile, scene->body_count), 0, NEW(arena, int, scene->body_count),
                 NEW(arena, int, scene->body_count)};
  for (int b = 0; b < scene->body_count; b++) {
    piles.numbers[b] = piles.slots[b] = -1;
    if (!is_free(scene, b)) continue;
    const int first = group_of(groups, b);
    piles.numbers[b] = first == b ? piles.count++ : piles.numbers[first];
    piles.slots[b] = piles.items[piles.numbers[b]].bodies.count;
    PUSH(arena, piles.items[piles.numbers[b]].bodies, b);
  }
  for (int i = 0; i < sites.count; i++) {
    const int* body = pairs.items[sites.items[i].pair].body;
    const int number = imax(piles.numbers[body[0]], piles.numbers[body[1]]);
    if (number >= 0) PUSH(arena, piles.items[number].sites, i);
  }
  return piles;
}
