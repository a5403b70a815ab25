#include "solver/objective/dropping.h"

#include <stdlib.h>

typedef struct {
  Row* row;
  double growth;
} Change;

void note_match_costs(const Terms* terms, const Vec3* x, double* costs, int count) {
  for (int i = 0; i < count; i++) costs[i] = 0;
  for (int i = 0; i < terms->rows.count; i++) {
    const Row* row = &terms->rows.items[i];
    if (row->match) costs[row->match] = row->weight * square(row_at(row, x));
  }
}

static int by_growth(const void* a, const void* b) {
  const Change *p = a, *q = b;
  return p->growth != q->growth ? (p->growth < q->growth) - (p->growth > q->growth)
                                : p->row->match - q->row->match;
}

int drop_grown_matches(Arena* scratch, Terms* terms, const double* costs, int count) {
  Change* changes = NEW(scratch, Change, terms->rows.count);
  int matched = 0, dropped = 0;
  double excess = 0;
  for (int i = 0; i < count; i++) excess -= costs[i];
  for (int i = 0; i < terms->rows.count; i++) {
    Row* row = &terms->rows.items[i];
    if (!row->match) continue;
    excess += row->weight * square(row->value);
    changes[matched++] = (Change){row, row->weight * square(row->value) - costs[row->match]};
  }
  qsort(changes, (size_t)matched, sizeof *changes, by_growth);
  for (; dropped < matched && excess > 0; dropped++) {
    excess -= changes[dropped].row->weight * square(changes[dropped].row->value);
    changes[dropped].row->weight = 0;
  }
  return dropped;
}
