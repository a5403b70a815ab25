#include "geometry/shells.h"

#include "core/groups.h"
#include "geometry/keyed_sort.h"

// Vertices are one if they share a cell of a grid with this many cells along the mesh's diagonal,
// which forgives the rounding of a float. Three indices of 21 bits fit in a key.
static const double kWeldCells = 1 << 20;
// The grid is shifted by an irrational share of a cell, so that no round number lies on a border.
static const double kWeldShift = M_SQRT1_2;

// Triangles that lose a corner are dropped.
static Mesh weld(Arena* arena, const Mesh* mesh) {
  const Box box = box_around(mesh->vertices, mesh->vertex_count);
  Mesh welded = {mesh->vertices, mesh->vertex_count, NEW(arena, Triangle, mesh->triangle_count), 0};
  const double cell = box_diagonal(box) / kWeldCells;
  if (!isnormal(cell)) return welded;
  Keyed* cells = NEW(arena, Keyed, mesh->vertex_count);
  for (int i = 0; i < mesh->vertex_count; i++) {
    cells[i].index = i;
    for (int k = 0; k < 3; k++) {
      const double along = component(sub(mesh->vertices[i], box.low), k) / cell;
      cells[i].key = cells[i].key << 21 | (uint64_t)(along + kWeldShift);
    }
  }
  keyed_sort(arena, cells, mesh->vertex_count);
  int* twin = NEW(arena, int, mesh->vertex_count);
  for (int i = 0; i < mesh->vertex_count; i++) {
    const bool repeats = i > 0 && cells[i].key == cells[i - 1].key;
    twin[cells[i].index] = repeats ? twin[cells[i - 1].index] : cells[i].index;
  }
  for (int t = 0; t < mesh->triangle_count; t++) {
    const int* v = mesh->triangles[t].v;
    const int a = twin[v[0]], b = twin[v[1]], c = twin[v[2]];
    if (a != b && b != c && c != a)
      welded.triangles[welded.triangle_count++] = (Triangle){{a, b, c}};
  }
  return welded;
}

// The triangles' edges, with those between the same two vertices side by side. An edge's index is
// twice that of its triangle, plus one if it runs from the higher vertex to the lower.
static Keyed* sorted_edges(Arena* arena, const Mesh* mesh) {
  const int count = 3 * mesh->triangle_count;
  Keyed* edges = NEW(arena, Keyed, count);
  for (int i = 0; i < count; i++) {
    const int from = mesh->triangles[i / 3].v[i % 3], to = mesh->triangles[i / 3].v[(i + 1) % 3];
    edges[i] =
        (Keyed){(uint64_t)imin(from, to) * (uint64_t)mesh->vertex_count + (uint64_t)imax(from, to),
                i / 3 * 2 + (from > to)};
  }
  keyed_sort(arena, edges, count);
  return edges;
}

// A surface is closed and wound one way if each edge is passed as often in both directions.
static bool edges_cancel(const Keyed* edges, int count, const bool* is_turned) {
  int excess = 0;
  for (int i = 0; i < count; i++) {
    excess += edges[i].index % 2 == is_turned[edges[i].index / 2] ? 1 : -1;
    if (excess && (i + 1 == count || edges[i + 1].key != edges[i].key)) return false;
  }
  return true;
}

// Each triangle has two states, as it is and turned. An edge of just two triangles ties the states
// in which they pass it in opposite directions.
static void choose_turns(Arena* arena, const Keyed* edges, int triangle_count, bool* is_turned) {
  const int count = 3 * triangle_count;
  int* states = groups_create(arena, 2 * triangle_count);
  for (int first = 0, end = 0; first < count; first = end) {
    while (end < count && edges[end].key == edges[first].key) end++;
    if (end - first != 2) continue;
    groups_join(states, edges[first].index, edges[first + 1].index ^ 1);
    groups_join(states, edges[first].index ^ 1, edges[first + 1].index);
  }
  for (int t = 0; t < triangle_count; t++) is_turned[t] = group_of(states, 2 * t) % 2;
}

static void number_shells(Arena* arena, const Keyed* edges, Shells* shells) {
  const int count = shells->mesh.triangle_count;
  int* groups = groups_create(arena, count);
  for (int i = 1; i < 3 * count; i++) {
    if (edges[i].key == edges[i - 1].key)
      groups_join(groups, edges[i].index / 2, edges[i - 1].index / 2);
  }
  shells->shell_of = NEW(arena, int, count);
  for (int t = 0; t < count; t++) {
    const int first = group_of(groups, t);
    shells->shell_of[t] = first == t ? shells->count++ : shells->shell_of[first];
  }
}

bool shells_find(Arena* arena, const Mesh* mesh, Shells* shells) {
  *shells = (Shells){.mesh = weld(arena, mesh)};
  const int count = shells->mesh.triangle_count;
  if (!count) return false;
  const Keyed* edges = sorted_edges(arena, &shells->mesh);
  bool* is_turned = NEW(arena, bool, count);
  if (!edges_cancel(edges, 3 * count, is_turned)) {
    choose_turns(arena, edges, count, is_turned);
    if (!edges_cancel(edges, 3 * count, is_turned)) return false;
  }
  for (int t = 0; t < count; t++) {
    const Triangle was = shells->mesh.triangles[t];
    if (is_turned[t]) shells->mesh.triangles[t] = (Triangle){{was.v[1], was.v[0], was.v[2]}};
  }
  number_shells(arena, edges, shells);
  return true;
}
