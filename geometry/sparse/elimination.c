#include "geometry/sparse/elimination.h"

#include <camd.h>

// A column joins the panel before it while at most this share of the panel's blocks are then zeros
// that the factor does not need. Wider panels make the dense kernel faster.
static const double kMostPadding = 0.15;

// For each place, the earlier places that share a block with it.
typedef struct {
  int *starts, *earlier;
} Graph;

static Graph graph_of(Arena* arena, const Elimination* plan, const SparseBlock* blocks) {
  Graph graph = {NEW(arena, int, plan->size + 2), NEW_UNSET(arena, int, plan->block_count)};
  for (int pass = 0; pass < 2; pass++) {
    for (const SparseBlock* block = blocks; block < blocks + plan->block_count; block++) {
      const int a = plan->places[block->row], b = plan->places[block->column];
      if (a == b) continue;
      if (pass == 0) graph.starts[imax(a, b) + 2]++;
      if (pass == 1) graph.earlier[graph.starts[imax(a, b) + 1]++] = imin(a, b);
    }
    for (int i = 0; i < plan->size && pass == 0; i++) graph.starts[i + 2] += graph.starts[i + 1];
  }
  return graph;
}

// Approximate minimum degree, on the graph of blocks.
static void find_places(Arena* scratch, Elimination* plan, const SparseBlock* blocks) {
  const int inner = plan->size - plan->border;
  int *order = NEW(scratch, int, plan->size), *is_late = NEW(scratch, int, plan->size);
  for (int i = 0; i < plan->size; i++) {
    plan->places[i] = i;
    is_late[i] = i >= inner;
  }
  if (inner < 2) return;
  const Graph graph = graph_of(scratch, plan, blocks);
  if (camd_order(plan->size, graph.starts, graph.earlier, order, NULL, NULL, is_late) < CAMD_OK)
    out_of_memory();
  for (int i = 0; i < inner; i++) plan->places[order[i]] = i;
}

// The elimination tree, and the number of blocks under the diagonal in each column of the factor.
// Row i of the factor consists of the paths in the tree that lead to i from its blocks.
static void count_columns(Arena* scratch, int size, Graph graph, int* parents, int* counts) {
  int* visitor = NEW_UNSET(scratch, int, size);
  for (int i = 0; i < size; i++) {
    parents[i] = -1;
    visitor[i] = i;
    for (int e = graph.starts[i]; e < graph.starts[i + 1]; e++) {
      for (int j = graph.earlier[e]; visitor[j] != i; j = parents[j]) {
        visitor[j] = i;
        counts[j]++;
        if (parents[j] < 0) parents[j] = i;
      }
    }
  }
}

static void form_panels(Elimination* plan, const int* parents, const int* counts) {
  const int inner = plan->size - plan->border;
  double needed = 0;  // the blocks of the last panel that are not padding
  for (int j = 0; j < inner; j++) {
    const int width = j && parents[j - 1] == j ? plan->panels[plan->panel_count - 1].width + 1 : 1;
    const double stored = width * (counts[j] + (width + 1) / 2.0);
    if (width == 1 || needed + counts[j] + 1 < (1 - kMostPadding) * stored) {
      plan->panels[plan->panel_count++] = (Panel){.first = j};
      needed = 0;
    }
    Panel* panel = &plan->panels[plan->panel_count - 1];
    panel->height = ++panel->width + counts[j];
    needed += counts[j] + 1;
  }
  plan->panels[plan->panel_count] =
      (Panel){.first = inner, .width = plan->border, .height = plan->border};
}

static void lay_out(Arena* arena, Elimination* plan) {
  size_t row_count = 0;
  for (int p = 0; p <= plan->panel_count; p++) row_count += (size_t)plan->panels[p].height;
  int* rows = NEW_UNSET(arena, int, row_count);
  for (int p = 0; p <= plan->panel_count; p++) {
    Panel* panel = &plan->panels[p];
    panel->rows = rows;
    panel->offset = plan->value_count;
    for (int k = 0; k < panel->width; k++) {
      rows[k] = panel->first + k;
      plan->panel_of[panel->first + k] = p;
    }
    rows += panel->height;
    plan->value_count += 9 * (size_t)panel->width * (size_t)panel->height;
  }
}

// As count_columns, on the tree of panels.
static void list_rows(Arena* scratch, Elimination* plan, Graph graph, const int* parents) {
  int* listed = NEW_UNSET(scratch, int, plan->panel_count + 1);
  for (int p = 0; p <= plan->panel_count; p++) listed[p] = plan->panels[p].width;
  for (int i = 0; i < plan->size; i++) {
    for (int e = graph.starts[i]; e < graph.starts[i + 1]; e++) {
      for (int p = plan->panel_of[graph.earlier[e]]; plan->panels[p].rows[listed[p] - 1] < i;) {
        const Panel* panel = &plan->panels[p];
        panel->rows[listed[p]++] = i;
        p = plan->panel_of[parents[panel->first + panel->width - 1]];
      }
    }
  }
}

static Destination destination_of(const Elimination* plan, const SparseBlock* block) {
  const int a = plan->places[block->row], b = plan->places[block->column], row = imax(a, b);
  const Panel* panel = &plan->panels[plan->panel_of[imin(a, b)]];
  int at = 0;
  for (int span = panel->height; span > 1; span -= span / 2)
    at += panel->rows[at + span / 2] <= row ? span / 2 : 0;
  const size_t column = (size_t)(imin(a, b) - panel->first);
  return (Destination){panel->offset + 9 * column * (size_t)panel->height + 3 * (size_t)at,
                       3 * panel->height, a < b};
}

Elimination elimination_plan(Arena* arena, int size, int border, const SparseBlock* blocks,
                             int count) {
  Elimination plan = {.size = size,
                      .border = border,
                      .places = NEW(arena, int, size),
                      .panels = NEW_UNSET(arena, Panel, size + 1),
                      .panel_of = NEW(arena, int, size),
                      .destinations = NEW_UNSET(arena, Destination, count),
                      .block_count = count};
  Arena* scratch = arena_child(arena);
  find_places(scratch, &plan, blocks);
  const Graph graph = graph_of(scratch, &plan, blocks);
  int *parents = NEW(scratch, int, size), *counts = NEW(scratch, int, size);
  count_columns(scratch, size, graph, parents, counts);
  form_panels(&plan, parents, counts);
  lay_out(arena, &plan);
  list_rows(scratch, &plan, graph, parents);
  for (int i = 0; i < count; i++) plan.destinations[i] = destination_of(&plan, &blocks[i]);
  arena_release(scratch);
  return plan;
}
