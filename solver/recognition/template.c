#include "solver/recognition/template.h"

#include "geometry/kdtree.h"
#include "solver/decomposition/open_hollows.h"
#include "solver/recognition/tuning.h"

// A sample takes the mean of this many colours. Its diameter is measured among this many samples.
enum { BLENDED_COLORS = 8, SPANNING_SAMPLES = 500 };

static Surface own_surface(Arena* arena, const Mesh* mesh) {
  const Box box = box_around(mesh->vertices, mesh->vertex_count);
  const Observation typical = {.noise = kNominalNoise, .radius = box_diagonal(box) / 2};
  return surface_build(arena, mesh, affine_identity(),
                       add_scaled(box.high, vec3(0, 0, 1), 5 * box_diagonal(box)),
                       scene_units(&typical));
}

typedef struct {
  const Vec3* points;
  Plane plane;
  double reach;
} Layer;

// The other side of a thin wall may have another colour.
static bool is_in_layer(const void* context, int index) {
  const Layer* layer = context;
  return fabs(height_above(layer->plane, layer->points[index])) < layer->reach;
}

static bool has_real_colors(const ColorSamples* colors) {
  for (int i = 0; i < 3 * colors->count; i++) {
    if (colors->rgb[i] != *colors->rgb || *colors->rgb < kDarkestPlaceholder ||
        *colors->rgb > kLightestPlaceholder)
      return true;
  }
  return false;
}

static void paint(Arena* scratch, const ColorSamples* colors, Template* shape) {
  const KdTree tree = kdtree_build(scratch, colors->points, colors->count);
  for (TemplateSample* s = shape->samples; s < shape->samples + shape->sample_count; s++) {
    const Vec3 p = sample_position(s);
    const Layer layer = {colors->points, plane_through(p, sample_normal(s)), shape->spacing / 3};
    Neighbor found[BLENDED_COLORS];
    const int count = kdtree_search(&tree, (KdQuery){p, 2 * shape->spacing, is_in_layer, &layer},
                                    BLENDED_COLORS, found);
    for (int c = 0; c < 3 && count; c++) {
      int sum = 0;
      for (int k = 0; k < count; k++) sum += colors->rgb[3 * found[k].index + c];
      s->rgb[c] = (uint8_t)(sum / count);
    }
    s->rgb[3] = count > 0;
  }
}

// The finest grid around the box that the table has room for.
static void lay_out_table(Box box, double reach, Template* shape) {
  const Vec3 rim = vec3(reach, reach, reach), extent = add_scaled(sub(box.high, box.low), rim, 2);
  shape->corner = sub(box.low, rim);
  shape->cell = cbrt(extent.x * extent.y * extent.z / TEMPLATE_CELLS);
  do {
    shape->cell *= 1.01;
    for (int k = 0; k < 3; k++) shape->size[k] = (int)ceil(component(extent, k) / shape->cell);
  } while (shape->size[0] * shape->size[1] * shape->size[2] > TEMPLATE_CELLS);
}

static bool is_new_face(const Template* shape, const uint16_t* entries, int face, Vec3 normal) {
  for (int k = 0; k < face; k++) {
    if (!entries[k] || dot(sample_normal(&shape->samples[entries[k] - 1]), normal) > kSameFace)
      return false;
  }
  return true;
}

// Enters sample `i` as entry `face` of each cell to which it is nearer than `distances2` says.
static void offer_sample(Template* shape, int i, int face, double reach, double* distances2) {
  const Vec3 normal = sample_normal(&shape->samples[i]),
             at = scale(sub(sample_position(&shape->samples[i]), shape->corner), 1 / shape->cell);
  int low[3], high[3];
  for (int k = 0; k < 3; k++) {
    low[k] = imax(0, (int)lround(component(at, k) - reach));
    high[k] = imin(shape->size[k], (int)lround(component(at, k) + reach));
  }
  for (int z = low[2]; z < high[2]; z++) {
    for (int y = low[1]; y < high[1]; y++) {
      for (int x = low[0]; x < high[0]; x++) {
        const int cell = x + shape->size[0] * (y + shape->size[1] * z);
        const double length2 = distance2(at, vec3(x + 0.5, y + 0.5, z + 0.5));
        if (length2 >= distances2[cell] || !is_new_face(shape, shape->nearest[cell], face, normal))
          continue;
        distances2[cell] = length2;
        shape->nearest[cell][face] = (uint16_t)(i + 1);
      }
    }
  }
}

static void fill_table(Arena* scratch, Box box, Template* shape) {
  lay_out_table(box, kTableReach * box_diagonal(box), shape);
  const double reach = kTableReach * box_diagonal(box) / shape->cell + 1;
  double* distances2 = NEW(scratch, double, TEMPLATE_CELLS);
  for (int face = 0; face < CELL_FACES; face++) {
    for (int cell = 0; cell < TEMPLATE_CELLS; cell++) distances2[cell] = square(reach);
    for (int i = 0; i < shape->sample_count; i++) offer_sample(shape, i, face, reach, distances2);
  }
}

void template_build(Arena* scratch, const Mesh* mesh, const ColorSamples* colors, Template* shape) {
  const Surface surface = own_surface(scratch, mesh);
  const int count = shape->sample_count = imin(surface.sample_count, TEMPLATE_SAMPLES);
  shape->spacing = surface.spacing * sqrt((double)surface.sample_count / count);
  shape->axes = principal_frame(surface.samples, count);
  for (int i = 0; i < count; i++) {
    for (int k = 0; k < 3; k++) {
      shape->samples[i].position[k] = (float)component(surface.samples[i], k);
      shape->samples[i].normal[k] = (int8_t)lround(INT8_MAX * component(surface.normals[i], k));
    }
    shape->radius = greater(shape->radius, distance(surface.samples[i], shape->axes.offset));
    for (int k = 0; k < imin(i, SPANNING_SAMPLES); k++)
      shape->diameter = greater(shape->diameter, distance2(surface.samples[i], surface.samples[k]));
  }
  shape->diameter = sqrt(shape->diameter);
  if (has_real_colors(colors)) paint(scratch, colors, shape);
  fill_table(scratch, box_around(surface.mesh.vertices, surface.mesh.vertex_count), shape);
}

Footpoint template_footpoint_exact(const Template* shape, Vec3 p, Vec3 normal, double least) {
  Footpoint foot = template_footpoint(shape, p, normal, least);
  const uint16_t* entries = template_cell(shape, p);
  for (int k = 0; foot.sample && entries && k < CELL_FACES && entries[k]; k++) {
    const TemplateSample* other = &shape->samples[entries[k] - 1];
    const Vec3 n = sample_normal(other),
               across = sub(sample_position(other), sample_position(foot.sample));
    const bool is_edge =
        fabs(dot(n, foot.normal)) < kSameFace && dot(across, foot.normal) < 0 && dot(across, n) > 0;
    const double over =
        dot(sub(add_scaled(p, foot.normal, -foot.height), sample_position(other)), n);
    if (is_edge && over > norm(foot.beyond)) foot.beyond = scale(n, over);
  }
  return foot;
}

Hulls template_hulls(Arena* arena, const Mesh* mesh, int max_hulls, double tolerance) {
  const Surface surface = own_surface(arena, mesh);
  Hollows hollows = hollows_find(arena, &surface, tolerance, true);
  return open_hollows(arena, &hollows, decompose(arena, &surface, max_hulls), max_hulls);
}
