#include "report/shapes.h"

#include "simulator/convert.h"
#include "validation/geoms.h"

// MuJoCo shows the groups below this one.
enum { FIRST_HIDDEN_GROUP = 3 };
// Around a round geom, and from pole to pole.
enum { SEGMENTS = 32, RINGS = 16 };
// A plane with no size reaches this many of the model's extents.
static const double kPlaneReach = 20;
// A texture that cannot be mapped lends its mean colour, over a grid of this many texels a side.
enum { MEAN_GRID = 8 };

typedef struct {
  Arena* arena;
  Shapes* shapes;
  int geom;
  Affine frame;
} Builder;

static Facet* add_triangle(const Builder* to, Vec3 a, Vec3 b, Vec3 c) {
  Facet facet = {{transform(to->frame, a), transform(to->frame, b), transform(to->frame, c)},
                 .geom = to->geom,
                 .body = to->shapes->model->geom_bodyid[to->geom]};
  PUSH(to->arena, to->shapes->facets, facet);
  return &to->shapes->facets.items[to->shapes->facets.count - 1];
}

static void add_quad(const Builder* to, const Vec3 corners[4]) {
  add_triangle(to, corners[0], corners[1], corners[2]);
  add_triangle(to, corners[0], corners[2], corners[3]);
}

static bool has_uv(const mjModel* model, int geom) {
  return model->geom_type[geom] == mjGEOM_MESH &&
         model->mesh_texcoordadr[model->geom_dataid[geom]] >= 0;
}

static void add_mesh(const Builder* to) {
  const mjModel* model = to->shapes->model;
  int mesh = model->geom_dataid[to->geom];
  for (int f = model->mesh_faceadr[mesh]; f < model->mesh_faceadr[mesh] + model->mesh_facenum[mesh];
       f++) {
    Vec3 corners[3];
    for (int k = 0; k < 3; k++)
      corners[k] = mesh_vertex(model, mesh, ROW(model->mesh_face, f, 3)[k]);
    Facet* facet = add_triangle(to, corners[0], corners[1], corners[2]);
    for (int k = 0; k < 3 && to->shapes->paints[to->geom].texture >= 0; k++) {
      int coordinate = model->mesh_texcoordadr[mesh] + ROW(model->mesh_facetexcoord, f, 3)[k];
      facet->uv[k] = ROW(model->mesh_texcoord, coordinate, 2);
    }
  }
}

// The farthest points along a globe's directions trace any convex primitive.
static void add_primitive(const Builder* to, int segments, int rings) {
  for (int ring = 0; ring <= rings; ring++) {
    for (int segment = 0; segment < segments; segment++) {
      Vec3 corners[4];
      for (int k = 0; k < 4; k++) {
        double polar = M_PI * clamp((ring - 0.5 + (k == 1 || k == 2)) / rings, 0, 1);
        double around = 2 * M_PI * (segment + 0.5 + (k >= 2)) / segments;
        Vec3 direction = vec3(sin(polar) * cos(around), sin(polar) * sin(around), cos(polar));
        if (polar == 0 || polar == M_PI) direction = vec3(0, 0, direction.z);  // closes the cap
        corners[k] = geom_farthest(to->shapes->model, to->geom, direction);
      }
      add_quad(to, corners);
    }
  }
}

static void add_plane(const Builder* to) {
  const mjModel* model = to->shapes->model;
  const mjtNum* size = ROW(model->geom_size, to->geom, 3);
  double x = size[0] > 0 ? size[0] : kPlaneReach * model->stat.extent;
  double y = size[1] > 0 ? size[1] : kPlaneReach * model->stat.extent;
  add_quad(to, (Vec3[]){{-x, -y, 0}, {x, -y, 0}, {x, y, 0}, {-x, y, 0}});
}

static void add_height_field(const Builder* to) {
  const mjModel* model = to->shapes->model;
  int field = model->geom_dataid[to->geom];
  int rows = model->hfield_nrow[field], columns = model->hfield_ncol[field];
  const mjtNum* size = ROW(model->hfield_size, field, 4);
  for (int cell = 0; cell < (rows - 1) * (columns - 1); cell++) {
    Vec3 corners[4];
    for (int k = 0; k < 4; k++) {
      int r = cell / (columns - 1) + (k >= 2), c = cell % (columns - 1) + (k == 1 || k == 2);
      corners[k] =
          vec3(size[0] * (2.0 * c / (columns - 1) - 1), size[1] * (2.0 * r / (rows - 1) - 1),
               size[2] * model->hfield_data[model->hfield_adr[field] + r * columns + c]);
    }
    add_quad(to, corners);
  }
}

// The two texels around a coordinate, of `count` that repeat, and the second one's share.
typedef struct {
  ptrdiff_t first, second;
  double share;
} Between;

static Between between_texels(double coordinate, int count) {
  if (!(coordinate >= 0 && coordinate < 1))
    coordinate = clamp(coordinate - floor(coordinate), 0, 1);
  const double past = coordinate * count + 0.5;
  const int next = (int)past;
  return (Between){next > 0 ? next - 1 : count - 1, next < count ? next : 0, past - next};
}

static Vec3 sample_texture(const mjModel* model, int texture, double u, double v) {
  const int width = model->tex_width[texture], channels = model->tex_nchannel[texture];
  const Between x = between_texels(u, width), y = between_texels(v, model->tex_height[texture]);
  const mjtByte* texels = model->tex_data + model->tex_adr[texture];
  const ptrdiff_t step = channels >= 3;
  Vec3 sum = {0};
  for (int k = 0; k < 4; k++) {
    const mjtByte* at =
        texels + ((k / 2 ? y.second : y.first) * width + (k % 2 ? x.second : x.first)) * channels;
    sum = add_scaled(sum, vec3(at[0], at[step], at[2 * step]),
                     (k / 2 ? y.share : 1 - y.share) * (k % 2 ? x.share : 1 - x.share));
  }
  return scale(sum, 1.0 / 255);
}

static Vec3 tint(Vec3 a, Vec3 b) {
  return vec3(a.x * b.x, a.y * b.y, a.z * b.z);
}

// As in MuJoCo, a geom's own colour outweighs its material's unless it is the default.
static const float* rgba_of(const mjModel* model, int geom) {
  const float* own = ROW(model->geom_rgba, geom, 4);
  bool is_default = own[0] == 0.5F && own[1] == 0.5F && own[2] == 0.5F && own[3] == 1;
  int material = model->geom_matid[geom];
  return material >= 0 && is_default ? ROW(model->mat_rgba, material, 4) : own;
}

static Paint paint_of(const mjModel* model, int geom) {
  const float* rgba = rgba_of(model, geom);
  Paint paint = {vec3(rgba[0], rgba[1], rgba[2]), 0, -1};
  int material = model->geom_matid[geom];
  if (material < 0) return paint;
  paint.emission = model->mat_emission[material];
  int texture = ROW(model->mat_texid, material, mjNTEXROLE)[mjTEXROLE_RGB];
  if (texture < 0) return paint;
  if (has_uv(model, geom) && model->tex_type[texture] == mjTEXTURE_2D) {
    paint.texture = texture;
    return paint;
  }
  Vec3 sum = {0};
  for (int row = 0; row < MEAN_GRID; row++) {
    for (int c = 0; c < MEAN_GRID; c++)
      sum =
          add(sum, sample_texture(model, texture, (c + 0.5) / MEAN_GRID, (row + 0.5) / MEAN_GRID));
  }
  paint.color = tint(paint.color, scale(sum, 1 / square(MEAN_GRID)));
  return paint;
}

static bool is_shown(const mjModel* model, int geom) {
  return model->geom_group[geom] < FIRST_HIDDEN_GROUP && rgba_of(model, geom)[3] > 0;
}

Shapes shapes_create(Arena* arena, const mjModel* model) {
  Shapes shapes = {.model = model,
                   .paints = NEW(arena, Paint, model->ngeom),
                   .up = normalize(neg(load_vec(model->opt.gravity)))};
  bool* has_look = NEW(arena, bool, model->nbody);
  for (int g = 0; g < model->ngeom; g++)
    has_look[model->body_weldid[model->geom_bodyid[g]]] |= is_shown(model, g);
  for (int g = 0; g < model->ngeom; g++) {
    if (!is_shown(model, g) && has_look[model->body_weldid[model->geom_bodyid[g]]]) continue;
    shapes.paints[g] = paint_of(model, g);
    Builder to = {arena, &shapes, g,
                  load_pose(ROW(model->geom_pos, g, 3), ROW(model->geom_quat, g, 4))};
    int type = model->geom_type[g];
    if (type == mjGEOM_MESH || type == mjGEOM_SDF) {
      add_mesh(&to);
    } else if (type == mjGEOM_PLANE) {
      add_plane(&to);
    } else if (type == mjGEOM_HFIELD) {
      add_height_field(&to);
    } else {
      add_primitive(&to, type == mjGEOM_BOX ? 4 : SEGMENTS, type == mjGEOM_BOX ? 2 : RINGS);
    }
  }
  return shapes;
}

Shapes shapes_select(Arena* arena, const Shapes* shapes, const bool* marks, bool wanted) {
  Shapes some = {
      .model = shapes->model, .paints = shapes->paints, .shader = shapes->shader, .up = shapes->up};
  for (int f = 0; f < shapes->facets.count; f++)
    if (marks[shapes->facets.items[f].geom] == wanted)
      PUSH(arena, some.facets, shapes->facets.items[f]);
  return some;
}

Vec3 shapes_color(const Shapes* shapes, const Facet* facet, Vec3 weights) {
  if (shapes->shader.color) return shapes->shader.color(shapes->shader.context, facet, weights);
  const Paint* paint = &shapes->paints[facet->geom];
  if (paint->texture < 0) return paint->color;
  double u = dot(weights, vec3(facet->uv[0][0], facet->uv[1][0], facet->uv[2][0]));
  double v = dot(weights, vec3(facet->uv[0][1], facet->uv[1][1], facet->uv[2][1]));
  return tint(paint->color, sample_texture(shapes->model, paint->texture, u, v));
}
