// Each labelled cell is projected into the other views. Where one of those shows the same surface,
// it votes for that pair of labels. Each label then joins the one that has most of its votes, so a
// label that spans two objects in one view does not join the two in another.
#include "perception/objects/join_views.h"

#include <stdlib.h>

#include "core/groups.h"
#include "perception/surfaces/planes.h"

// Two views show the same surface if their depths agree this well [noise], which allows for the
// error of the cameras' poses.
static const double kSameSurface = 5;
// A label needs this many votes for another, and this share of all that it cast in that view.
enum { LEAST_VOTES = 8, CELL_STRIDE = 3 };
static const double kMajority = 0.6;

typedef struct {
  int from, to;  // the second is LABEL_BACKGROUND for a surface without a label
} Vote;

static int by_labels(const void* a, const void* b) {
  const Vote *p = a, *q = b;
  return p->from != q->from ? p->from - q->from : p->to - q->to;
}

// Counts, for each label of one map, its votes in another, and keeps the best so far.
static void vote(Arena* arena, const DepthMap* from, const DepthMap* to, int* partners, int* most) {
  LIST(Vote) votes = {0};
  for (int c = 0; c < from->count; c += CELL_STRIDE) {
    const Cell* cell = &from->cells[c];
    double depth;
    const Cell* other =
        cell->label >= 0 && cell->depth > 0 ? cell_at(to, cell->point, &depth) : NULL;
    if (other && other->label != LABEL_IGNORED && other->depth > 0 &&
        fabs(other->depth - depth) < kSameSurface * other->noise)
      PUSH(arena, votes, (Vote){cell->label, other->label});
  }
  if (votes.count) qsort(votes.items, (size_t)votes.count, sizeof(Vote), by_labels);
  for (int first = 0, end = 0; first < votes.count; first = end) {
    const int label = votes.items[first].from;
    while (end < votes.count && votes.items[end].from == label) end++;
    for (int start = first, stop = first; start < end; start = stop) {
      while (stop < end && votes.items[stop].to == votes.items[start].to) stop++;
      const int count = stop - start;
      if (votes.items[start].to < 0 || count < imax(LEAST_VOTES, most[label]) ||
          count < kMajority * (end - first))
        continue;
      partners[label] = votes.items[start].to;
      most[label] = count;
    }
  }
}

int* views_join(Arena* arena, DepthMaps maps, int count, int given) {
  int *groups = groups_create(arena, count), *partners = NEW(arena, int, count);
  for (int i = 0; i < maps.count * maps.count; i++) {
    if (i / maps.count == i % maps.count) continue;
    const Arena mark = *arena;
    int* most = NEW(arena, int, count);
    vote(arena, &maps.items[i / maps.count], &maps.items[i % maps.count], partners, most);
    for (int label = given; label < count; label++) {
      if (most[label] && imax(group_of(groups, label), group_of(groups, partners[label])) >= given)
        groups_join(groups, label, partners[label]);
    }
    arena_rewind(arena, mark);
  }
  int* labels = NEW(arena, int, count);
  for (int label = 0; label < count; label++) {
    labels[label] = group_of(groups, label);
    if (given && labels[label] >= given) labels[label] = LABEL_BACKGROUND;
  }
  return labels;
}
