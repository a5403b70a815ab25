#include "report/shapes.h"

#include <string.h>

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
  const mjModel* model;  // NULL for a Model
  int geom;
  Affine frame;
} Builder;

static Facet* add_triangle(const Builder* to, Vec3 a, Vec3 b, Vec3 c) {
  Facet facet = {{transform(to->frame, a), transform(to->frame, b), transform(to->frame, c)},
                 .geom = to->geom};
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
  const mjModel* model = to->model;
  int mesh = model->geom_dataid[to->geom];
  for (int f = model->mesh_faceadr[mesh]; f < model->mesh_faceadr[mesh] + model->mesh_facenum[mesh];
       f++) {
    Vec3 corners[3];
    for (int k = 0; k < 3; k++)
      corners[k] = mesh_vertex(model, mesh, ROW(model->mesh_face, f, 3)[k]);
    Facet* facet = add_triangle(to, corners[0], corners[1], corners[2]);
    for (int k = 0; k < 3 && to->shapes->paints.items[to->geom].texture.bytes; k++) {
      int coordinate = model->mesh_texcoordadr[mesh] + ROW(model->mesh_facetexcoord, f, 3)[k];
      memcpy(facet->uv[k], ROW(model->mesh_texcoord, coordinate, 2), sizeof facet->uv[k]);
    }
  }
}

// The farthest points along a globe's directions trace any convex primitive.
// Without a `primitive`, it is the builder's geom of a compiled model.
static void add_primitive(const Builder* to, const Primitive* primitive, bool is_box) {
  const int segments = is_box ? 4 : SEGMENTS, rings = is_box ? 2 : RINGS;
  for (int ring = 0; ring <= rings; ring++) {
    for (int segment = 0; segment < segments; segment++) {
      Vec3 corners[4];
      for (int k = 0; k < 4; k++) {
        double polar = M_PI * clamp((ring - 0.5 + (k == 1 || k == 2)) / rings, 0, 1);
        double around = 2 * M_PI * (segment + 0.5 + (k >= 2)) / segments;
        Vec3 direction = vec3(sin(polar) * cos(around), sin(polar) * sin(around), cos(polar));
        if (polar == 0 || polar == M_PI) direction = vec3(0, 0, direction.z);  // closes the cap
        corners[k] = primitive ? primitive_farthest(primitive, direction)
                               : geom_farthest(to->model, to->geom, direction);
      }
      add_quad(to, corners);
    }
  }
}

static void add_plane(const Builder* to) {
  const mjModel* model = to->model;
  const mjtNum* size = ROW(model->geom_size, to->geom, 3);
  double x = size[0] > 0 ? size[0] : kPlaneReach * model->stat.extent;
  double y = size[1] > 0 ? size[1] : kPlaneReach * model->stat.extent;
  add_quad(to, (Vec3[]){{-x, -y, 0}, {x, -y, 0}, {x, y, 0}, {-x, y, 0}});
}

static void add_height_field(const Builder* to) {
  const mjModel* model = to->model;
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

// As in MuJoCo, a geom's own colour outweighs its material's unless it is the default.
static const float* rgba_of(const mjModel* model, int geom) {
  const float* own = ROW(model->geom_rgba, geom, 4);
  bool is_default = own[0] == 0.5F && own[1] == 0.5F && own[2] == 0.5F && own[3] == 1;
  int material = model->geom_matid[geom];
  return material >= 0 && is_default ? ROW(model->mat_rgba, material, 4) : own;
}

static Paint paint_of(const mjModel* model, int geom) {
  const float* rgba = rgba_of(model, geom);
  Paint paint = {.color = {rgba[0], rgba[1], rgba[2], 0}};
  int material = model->geom_matid[geom];
  if (material < 0) return paint;
  paint.emission = model->mat_emission[material];
  int texture = ROW(model->mat_texid, material, mjNTEXROLE)[mjTEXROLE_RGB];
  if (texture < 0) return paint;
  const Texels texels = {model->tex_data + model->tex_adr[texture], model->tex_width[texture],
                         model->tex_height[texture], model->tex_nchannel[texture]};
  if (has_uv(model, geom) && model->tex_type[texture] == mjTEXTURE_2D) {
    paint.texture = texels;
    return paint;
  }
  Color sum = {0};
  for (int row = 0; row < MEAN_GRID; row++) {
    for (int c = 0; c < MEAN_GRID; c++)
      sum += texels_sample(&texels, ((float)c + 0.5F) / MEAN_GRID, ((float)row + 0.5F) / MEAN_GRID);
  }
  paint.color *= sum / (MEAN_GRID * MEAN_GRID);
  return paint;
}

static bool is_shown(const mjModel* model, int geom) {
  return model->geom_group[geom] < FIRST_HIDDEN_GROUP && rgba_of(model, geom)[3] > 0;
}

static Builder add_geom(Arena* arena, Shapes* shapes, int body, Paint paint, Affine frame) {
  PUSH(arena, shapes->paints, paint);
  PUSH(arena, shapes->bodies, body);
  return (Builder){arena, shapes, NULL, shapes->paints.count - 1, frame};
}

Shapes shapes_create(Arena* arena, const mjModel* model) {
  Shapes shapes = {.body_count = (int)model->nbody,
                   .up = normalize(neg(load_vec(model->opt.gravity)))};
  bool* has_look = NEW(arena, bool, model->nbody);
  for (int g = 0; g < model->ngeom; g++)
    has_look[model->body_weldid[model->geom_bodyid[g]]] |= is_shown(model, g);
  for (int g = 0; g < model->ngeom; g++) {
    Builder to = add_geom(arena, &shapes, model->geom_bodyid[g], paint_of(model, g),
                          load_pose(ROW(model->geom_pos, g, 3), ROW(model->geom_quat, g, 4)));
    to.model = model;
    if (!is_shown(model, g) && has_look[model->body_weldid[model->geom_bodyid[g]]]) continue;
    int type = model->geom_type[g];
    if (type == mjGEOM_MESH || type == mjGEOM_SDF) {
      add_mesh(&to);
    } else if (type == mjGEOM_PLANE) {
      add_plane(&to);
    } else if (type == mjGEOM_HFIELD) {
      add_height_field(&to);
    } else {
      add_primitive(&to, NULL, type == mjGEOM_BOX);
    }
  }
  return shapes;
}

// ---- From a Model

static void add_mapped_mesh(const Builder* to, const MappedMesh* mapped) {
  const Vec3* vertices = mapped->mesh.vertices;
  for (int t = 0; t < mapped->mesh.triangle_count; t++) {
    const int* v = mapped->mesh.triangles[t].v;
    Facet* facet = add_triangle(to, vertices[v[0]], vertices[v[1]], vertices[v[2]]);
    for (int k = 0; k < 3 && mapped->uvs; k++) {
      facet->uv[k][0] = (float)mapped->uvs[v[k]].u;
      facet->uv[k][1] = (float)mapped->uvs[v[k]].v;
    }
  }
}

static void add_body(Arena* arena, Shapes* shapes, const ModelBody* body, int index) {
  const Visual* visual = &body->visual;
  const Texture texture = visual->texture;
  const Paint plain = {.color = color_from_vec(visual->color)},
              textured = {{1, 1, 1, 0}, .texture = {texture.rgb, texture.width, texture.height, 3}};
  if (visual->surface.mesh.triangle_count > 0) {
    const Builder to =
        add_geom(arena, shapes, index, texture.rgb ? textured : plain, affine_identity());
    add_mapped_mesh(&to, &visual->surface);
    return;
  }
  for (const ModelGeom* geom = body->geoms; geom < body->geoms + body->geom_count; geom++) {
    const Builder to = add_geom(arena, shapes, index, plain, geom->frame);
    const Primitive own = {geom->kind, affine_identity(), geom->half_size};
    if (is_primitive(geom)) add_primitive(&to, &own, geom->kind == PRIMITIVE_BOX);
    add_mapped_mesh(&to, &(MappedMesh){.mesh = geom->mesh});
  }
}

Shapes shapes_of_model(Arena* arena, const Model* model) {
  Shapes shapes = {.body_count = model->body_count, .are_solid = true, .up = {0, 0, 1}};
  for (int b = 0; b < model->body_count; b++) add_body(arena, &shapes, &model->bodies[b], b);
  return shapes;
}
