#include "solver/seating/focus.h"

#include "solver/alike/members.h"
#include "solver/tuning.h"

// A shared shape can follow a member that yields only if all of its members may move.
static void wake_members(const Scene* scene, bool* is_awake) {
  for (int b = 0; b < scene->object_count; b++) {
    const SharedShape* shape = scene->bodies[b].sharing.shape;
    if (!shape || !is_awake[b] || scene->bodies[b].stiffness >= kExactStiffness) continue;
    for (int m = 0; m < shape->members.count; m++) is_awake[shape->members.items[m]] = true;
  }
}

void focus_narrow(Arena* scratch, Focus* focus, const bool* fails, bool is_wide) {
  Scene* scene = focus->scene;
  const Pairs pairs = focus->seating->pairs;
  bool* is_awake = pairs_spread(scratch, scene, pairs, fails, is_wide);
  wake_members(scene, is_awake);
  const bool* is_involved = pairs_spread(scratch, scene, pairs, is_awake, true);
  for (int b = 0; b < scene->object_count; b++) {
    scene->bodies[b].is_frozen = !focus->is_movable[b] || !is_awake[b];
    focus->was_involved[b] |= focus->is_involved[b];
    focus->is_involved[b] = is_involved[b];
  }
}

Focus focus_begin(Arena* scratch, Scene* scene, Seating* seating) {
  const int count = scene->body_count;
  Focus focus = {.scene = scene,
                 .seating = seating,
                 .is_movable = NEW(scratch, bool, count),
                 .is_involved = NEW(scratch, bool, count),
                 .was_involved = NEW(scratch, bool, count),
                 .pairs = seating->pairs,
                 .sites = seating->sites};
  focus.pairs.items = COPY(scratch, Pair, focus.pairs.items, focus.pairs.count);
  focus.sites.items = COPY(scratch, Site, focus.sites.items, focus.sites.count);
  for (int b = 0; b < count; b++) focus.is_movable[b] = is_movable(scene, b);
  focus_narrow(scratch, &focus, seating->is_disturbed, false);
  return focus;
}

bool focus_widen(Focus* focus) {
  bool adds = false;
  for (int b = 0; b < focus->scene->object_count; b++) {
    focus->scene->bodies[b].is_frozen = !focus->is_movable[b];
    adds |= focus->was_involved[b] && !focus->is_involved[b];
    focus->is_involved[b] |= focus->was_involved[b];
  }
  return adds;
}

// Pairs and sites, and how far a merge has read them.
typedef struct {
  Pairs pairs;
  Sites sites;
  int pair, site;
} Reader;

void focus_end(Focus* focus) {
  Seating* s = focus->seating;
  Reader kept = {focus->pairs, focus->sites, 0, 0}, found = {s->pairs, s->sites, 0, 0};
  s->pairs = (Pairs){0};
  s->sites = (Sites){0};
  while (kept.pair < kept.pairs.count || found.pair < found.pairs.count) {
    const bool is_old =
        found.pair == found.pairs.count ||
        (kept.pair < kept.pairs.count &&
         pair_compare(&kept.pairs.items[kept.pair], &found.pairs.items[found.pair]) < 0);
    Reader* from = is_old ? &kept : &found;
    const Pair* pair = &from->pairs.items[from->pair];
    const bool is_stale = is_old && focus->is_involved[pair->body[1]];
    for (; from->site < from->sites.count && from->sites.items[from->site].pair == from->pair;
         from->site++) {
      Site site = from->sites.items[from->site];
      site.pair = s->pairs.count;
      if (!is_stale) PUSH(s->memory[0], s->sites, site);
    }
    if (!is_stale) PUSH(s->memory[0], s->pairs, *pair);
    from->pair++;
  }
  for (int b = 0; b < focus->scene->object_count; b++) s->is_disturbed[b] = false;
}
