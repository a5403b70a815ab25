// Quicksort and quickselect, with a partition that has no branches. They are several times as fast
// as qsort, which calls a function for each comparison.
#include "core/statistics.h"

#include <math.h>
#include <string.h>

#include "core/random.h"

// So few values are sorted by insertion.
enum { FEW = 12 };

static void sort_few(double* values, int count) {
  for (int i = 1; i < count; i++) {
    const double value = values[i];
    int slot = i;
    for (; slot > 0 && values[slot - 1] > value; slot--) values[slot] = values[slot - 1];
    values[slot] = value;
  }
}

// Moves the values below the pivot to the front, or all that are not above it. Returns how many.
static inline int move_to_front(double* values, int count, double pivot, bool takes_equal) {
  int front = 0;
  for (int i = 0; i < count; i++) {
    const double value = values[i];
    values[i] = values[front];
    values[front] = value;
    front += takes_equal ? !(value > pivot) : value < pivot;
  }
  return front;
}

// The values from `low` up to `high` are in their final places, between lesser and greater ones.
typedef struct {
  int low, high;
} Split;

// Each side is shorter than the whole, also if many values are equal or some are NaN.
static Split split_values(double* values, int count, Random* random) {
  double drawn[3];
  for (int k = 0; k < 3; k++) drawn[k] = values[random_below(random, count)];
  sort_few(drawn, 3);
  const int low = move_to_front(values, count, drawn[1], false);
  return (Split){low, low ? low : move_to_front(values, count, drawn[1], true)};
}

static void quicksort(double* values, int count, Random* random) {
  while (count > FEW) {
    const Split split = split_values(values, count, random);
    quicksort(values, split.low, random);
    values += split.high;
    count -= split.high;
  }
  sort_few(values, count);
}

void sort_ascending(double* values, int count) {
  quicksort(values, count, &(Random){0});
}

// Puts the value of that rank in its place, with none that is greater before it.
static double select_rank(double* values, int count, int rank) {
  Random random = {0};
  int first = 0, end = count;
  while (end - first > FEW) {
    const Split split = split_values(values + first, end - first, &random);
    if (rank < first + split.low) {
      end = first + split.low;
    } else if (rank >= first + split.high) {
      first += split.high;
    } else {
      return values[rank];
    }
  }
  sort_few(values + first, end - first);
  return values[rank];
}

double quantile(double* values, int count, double share) {
  return select_rank(values, count, (int)lround(share * (count - 1)));
}

double trimmed_mean(double* values, int count, double share, double power) {
  if (!count) return 0;
  const int kept = (int)fmax(1, floor(share * count + 1e-9));
  sort_ascending(values, count);
  double sum = 0;
  for (int i = 0; i < kept; i++) sum += power == 1 ? values[i] : pow(values[i], power);
  return sum / kept;
}

// A merge sort. `spare` has room for half of the indices.
static void sort_indices(const double* keys, int* order, int count, int* spare) {
  if (count < 2) return;
  const int half = count / 2;
  sort_indices(keys, order, half, spare);
  sort_indices(keys, order + half, count - half, spare);
  memcpy(spare, order, (size_t)half * sizeof *order);
  for (int left = 0, right = half, next = 0; left < half; next++) {
    const bool takes_right = right < count && keys[spare[left]] > keys[order[right]];
    order[next] = takes_right ? order[right++] : spare[left++];
  }
}

int* ascending_order(Arena* arena, const double* keys, int count) {
  int* order = NEW(arena, int, count);
  for (int i = 0; i < count; i++) order[i] = i;
  const Arena mark = *arena;
  sort_indices(keys, order, count, NEW(arena, int, count / 2));
  arena_rewind(arena, mark);
  return order;
}
