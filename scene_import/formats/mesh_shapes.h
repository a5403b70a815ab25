// What the readers of all mesh formats produce: shapes, and the places where the file shows them.
//
// A small file can show one shape a billion times. So a reader first declares how many triangles
// each shape has and places the shapes, which checks the limits, and only then fills them.
#ifndef ATREST_SCENE_IMPORT_FORMATS_MESH_SHAPES_H_
#define ATREST_SCENE_IMPORT_FORMATS_MESH_SHAPES_H_

#include <stdint.h>

#include "geometry/vec.h"
#include "scene_import/inputs.h"

typedef struct {
  float position[3];
  float uv[2];  ///< v counts upward
  float color[3];
} Corner;

typedef struct {
  uint64_t declared;  ///< at least as many triangles as will be added
  Corner* corners;    ///< three for each triangle
  int triangle_count;
  bool has_uvs, has_colors;
  float color_range;  ///< the value of a full channel: 1, 255 or 65535
} Shape;

typedef struct {
  const char* texture;  ///< its path, or any name if it is embedded; NULL if there is none
  Bytes embedded;       ///< an image file
  bool has_color;
  Vec3 color;  ///< sRGB, from 0 to 1
} Material;

/// A shape, where one of the file's nodes puts it.
typedef struct {
  const Shape* shape;
  Material material;
  Affine pose;  ///< to metres
  int group;    ///< equal for the neighbours that are one shape of the file, divided by materials
} Instance;

typedef struct {
  Inputs* inputs;
  Arena* arena;
  Error* error;
  const char* path;
  double unit;
  bool with_materials;  ///< whether materials and textures are wanted
  LIST(Instance) instances;
  uint64_t triangle_count;        ///< as declared, of all instances
  int node_count, visit_count;    ///< of nodes that were made, and that were placed
  uint64_t triangulation_effort;  ///< in tests of a point against a triangle
} MeshScene;

/// A node may have several parents.
typedef struct MeshNode {
  Affine pose;         ///< in its parent
  const Shape* shape;  ///< may be NULL
  Material material;
  bool is_group;  ///< whether its children are one shape of the file
  LIST(struct MeshNode*) children;
} MeshNode;

bool check_triangle_count(uint64_t count, Error* error);

/// Of nodes, groups and the like.
bool check_part_count(uint64_t count, Error* error);

/// Adds an empty node to `parent`, which may be NULL. Returns NULL past the limit.
MeshNode* mesh_node_add(MeshScene* scene, MeshNode* parent);

/// Adds an instance for each way from `root` to a shape.
bool mesh_scene_place(MeshScene* scene, const MeshNode* root);

/// Adds the triangles of a polygon, which may be concave. One of under three corners has none.
bool shape_add_polygon(MeshScene* scene, Shape* shape, const Corner* corners, int count);

/// Adds triangle `index` of a strip, from three corners that follow each other in it.
bool shape_add_from_strip(MeshScene* scene, Shape* shape, const Corner* corners, uint64_t index);

/// A material of one colour. Exporters give grey or white to a shape that has no colour of its own.
Material material_of_color(Vec3 color);

/// A triangle's placed corners, as columns.
Mat3 instance_corners(const Instance* instance, int triangle);

/// Sets the error for an index past the vertices, and returns false.
bool refuse_index(const MeshScene* scene);

#endif  // ATREST_SCENE_IMPORT_FORMATS_MESH_SHAPES_H_
