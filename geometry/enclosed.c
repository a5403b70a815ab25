// The divergence theorem gives the moments of each shell exactly, but their sum counts a point as
// often as the shells wind around it. So the excess, which is nothing for most meshes, is
// integrated along a grid of parallel lines, and taken off.
#include "geometry/enclosed.h"

#include "geometry/keyed_sort.h"
#include "geometry/shells.h"

// Lines along each side of the grid. They find an overlap's volume to a few parts in a thousand.
enum { LINES = 96 };
// The lines follow no axis or diagonal, so that they graze no face of a machined part.
static const Vec3 kSlant = {0.3571, 0.4819, 0.8};
// A mesh whose volume is less than its area times this share of its diagonal is a doubled sheet.
static const double kLeastThicknessShare = 1e-4;

// Where a line passes through a shell.
typedef struct {
  int line, shell;
  int step;  // +1 into the back of a triangle, and -1 out of it
  double z;
} Crossing;

// In a frame whose z axis is along the lines.
typedef struct {
  Shells shells;
  Box box;
  LIST(Crossing) crossings;
} Scan;

static Vec3 cell_size(const Scan* scan) {
  return scale(sub(scan->box.high, scan->box.low), 1.0 / LINES);
}

static Vec3 line_point(const Scan* scan, int line, double z) {
  const Vec3 cell = cell_size(scan);
  const int row = line / LINES;
  return vec3(scan->box.low.x + (line % LINES + 0.5) * cell.x,
              scan->box.low.y + (row + 0.5) * cell.y, z);
}

static void cross_triangle(Arena* arena, Scan* scan, int t) {
  const Mesh* mesh = &scan->shells.mesh;
  const int* v = mesh->triangles[t].v;
  const Vec3 corners[3] = {mesh->vertices[v[0]], mesh->vertices[v[1]], mesh->vertices[v[2]]};
  const Box box = box_around(corners, 3);
  const Vec3 cell = cell_size(scan), low = sub(box.low, scan->box.low),
             high = sub(box.high, scan->box.low);
  const double area = triangle_cross(mesh->vertices, mesh->triangles[t]).z;
  if (area == 0) return;
  const int first_x = (int)(low.x / cell.x + 0.5), end_x = (int)(high.x / cell.x + 0.5),
            end_y = (int)(high.y / cell.y + 0.5);
  const double inverse = 1 / area;
  for (int y = (int)(low.y / cell.y + 0.5); y < end_y; y++) {
    for (int x = first_x; x < end_x; x++) {
      const Vec3 p = {scan->box.low.x + (x + 0.5) * cell.x, scan->box.low.y + (y + 0.5) * cell.y,
                      0};
      double z = 0, least = INFINITY;
      for (int k = 0; k < 3; k++) {
        const double weight =
            cross(sub(corners[(k + 1) % 3], p), sub(corners[(k + 2) % 3], p)).z * inverse;
        least = lesser(least, weight);
        z += weight * corners[k].z;
      }
      if (least < 0) continue;
      PUSH(arena, scan->crossings,
           (Crossing){y * LINES + x, scan->shells.shell_of[t], area < 0 ? 1 : -1, z});
    }
  }
}

// By line, and along each.
static void sort_crossings(Arena* arena, Scan* scan) {
  enum { DEPTH_BITS = 30 };
  const int count = scan->crossings.count;
  const Crossing* unsorted = scan->crossings.items;
  const double steps = (1 << DEPTH_BITS) - 1, rate = steps / (scan->box.high.z - scan->box.low.z);
  Keyed* order = NEW_UNSET(arena, Keyed, count);
  for (int i = 0; i < count; i++) {
    const double depth = clamp((unsorted[i].z - scan->box.low.z) * rate, 0, steps);
    order[i] = (Keyed){(uint64_t)unsorted[i].line << DEPTH_BITS | (uint64_t)depth, i};
  }
  keyed_sort(arena, order, count);
  scan->crossings.items = NEW_UNSET(arena, Crossing, count);
  for (int i = 0; i < count; i++) scan->crossings.items[i] = unsorted[order[i].index];
}

static Moments* shell_moments(Arena* arena, const Shells* shells) {
  Moments* moments = NEW(arena, Moments, shells->count);
  for (int t = 0; t < shells->mesh.triangle_count; t++) {
    const int* v = shells->mesh.triangles[t].v;
    const Vec3* at = shells->mesh.vertices;
    Moments* sum = &moments[shells->shell_of[t]];
    *sum = moments_add(*sum, polygon_moments((Vec3[]){at[v[0]], at[v[1]], at[v[2]]}, 3), 1);
  }
  return moments;
}

// The factor of each shell's moments in the solid's. The largest shell tells which winding is
// outward. A shell that is wound the other way is a cavity, unless a line meets it outside the
// others: then it is a part that is inside out.
static int* shell_signs(Arena* arena, const Scan* scan, const Moments* moments,
                        bool keeps_cavities) {
  const int count = scan->shells.count;
  double largest = 0;
  for (int s = 0; s < count; s++)
    if (fabs(moments[s].volume) > fabs(largest)) largest = moments[s].volume;
  const int outward = largest < 0 ? -1 : 1;
  int* signs = NEW(arena, int, count);
  for (int s = 0; s < count; s++)
    signs[s] = moments[s].volume * outward > 0 || keeps_cavities ? outward : 0;
  const Crossing* all = scan->crossings.items;
  for (int i = 0, winding = 0; i < scan->crossings.count; i++) {
    if (i > 0 && all[i].line != all[i - 1].line) winding = 0;
    if (moments[all[i].shell].volume * outward > 0) {
      winding += all[i].step;
    } else if (winding == 0) {
      signs[all[i].shell] = -outward;
    }
  }
  return signs;
}

// Of the stretch of a line between two crossings, as a rod of one cell's cross-section.
static Moments rod_moments(const Scan* scan, const Crossing* from, const Crossing* to) {
  const double length = to->z - from->z, volume = cell_size(scan).x * cell_size(scan).y * length;
  const Vec3 middle = line_point(scan, from->line, from->z + length / 2);
  Mat3 second = outer(middle, middle);
  second.z.z += square(length) / 12;
  return (Moments){volume, scale(middle, volume), mat_scale(second, volume)};
}

Moments enclosed_moments(Arena* scratch, const Mesh* mesh, bool keeps_cavities) {
  // 1. Close the mesh, and turn it to the lines.
  Scan scan = {0};
  if (!shells_find(scratch, mesh, &scan.shells)) return (Moments){0};
  const Box box = box_around(mesh->vertices, mesh->vertex_count);
  const Affine frame = {frame_around(normalize(kSlant)), box_center(box)},
               to_frame = affine_inverse(frame);
  Mesh* turned = &scan.shells.mesh;
  turned->vertices = NEW(scratch, Vec3, mesh->vertex_count);
  for (int i = 0; i < mesh->vertex_count; i++)
    turned->vertices[i] = transform(to_frame, mesh->vertices[i]);
  scan.box = box_around(turned->vertices, turned->vertex_count);

  // 2. Find where the lines cross it.
  double area = 0;
  for (int t = 0; t < turned->triangle_count; t++) {
    cross_triangle(scratch, &scan, t);
    area += norm(triangle_cross(turned->vertices, turned->triangles[t])) / 2;
  }
  if (!scan.crossings.count) return (Moments){0};
  sort_crossings(scratch, &scan);
  const Crossing* all = scan.crossings.items;

  // 3. Add up the shells, and take off what they count more than once.
  const Moments* moments = shell_moments(scratch, &scan.shells);
  const int* signs = shell_signs(scratch, &scan, moments, keeps_cavities);
  Moments total = {0};
  for (int s = 0; s < scan.shells.count; s++) total = moments_add(total, moments[s], signs[s]);
  for (int i = 0, winding = 0; i + 1 < scan.crossings.count; i++) {
    winding = all[i].line == all[i + 1].line ? winding + signs[all[i].shell] * all[i].step : 0;
    const int excess = winding - (winding > 0);
    if (excess) total = moments_add(total, rod_moments(&scan, &all[i], &all[i + 1]), -excess);
  }
  const bool is_sheet = !(total.volume > kLeastThicknessShare * box_diagonal(box) * area);
  return is_sheet ? (Moments){0} : moments_transform(total, frame);
}
