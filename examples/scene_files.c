#include "examples/scene_files.h"

#include <png.h>

#include "core/file.h"
#include "core/json.h"
#include "core/text.h"
#include "examples/flaws.h"

static const double kGravity = 9.81;
// Ten digits keep a pose to well under a micrometre.
static const size_t kJsonStyle = JSON_INDENT(2) | JSON_REAL_PRECISION(10);

typedef struct {
  Arena* arena;
  const char* folder;
  double scale;  // of the input files
  Error* error;
} Output;

static const char* path_of(Output output, const char* name) {
  return arena_format(output.arena, "%s/%s", output.folder, name);
}

// ---- Formats

static bool write_png(Output output, const char* name, const Camera* camera, png_uint_32 format,
                      const void* pixels) {
  png_image image = {.version = PNG_IMAGE_VERSION,
                     .width = (png_uint_32)camera->width,
                     .height = (png_uint_32)camera->height,
                     .format = format,
                     .flags = PNG_IMAGE_FLAG_FAST};
  const char* path = path_of(output, name);
  return png_image_write_to_file(&image, path, 0, pixels, 0, NULL) ||
         file_write_error(path, output.error);
}

// With 8 bits, if the labels fit into those.
static bool write_mask(Output output, const char* name, const Camera* camera, int object_count,
                       const uint16_t* labels) {
  if (object_count > UINT8_MAX) return write_png(output, name, camera, PNG_FORMAT_LINEAR_Y, labels);
  uint8_t* narrow = NEW(output.arena, uint8_t, camera->width * camera->height);
  for (int i = 0; i < camera->width * camera->height; i++) narrow[i] = (uint8_t)labels[i];
  return write_png(output, name, camera, PNG_FORMAT_GRAY, narrow);
}

static bool write_ply(Output output, const char* name, const Mesh* mesh, Affine pose) {
  Text text = {.arena = output.arena};
  text_format(&text,
              "ply\nformat ascii 1.0\nelement vertex %d\n"
              "property float x\nproperty float y\nproperty float z\n"
              "element face %d\nproperty list uchar int vertex_indices\nend_header\n",
              mesh->vertex_count, mesh->triangle_count);
  for (int i = 0; i < mesh->vertex_count; i++) {
    Vec3 p = transform(pose, mesh->vertices[i]);
    text_format(&text, "%.7f %.7f %.7f\n", p.x, p.y, p.z);
  }
  for (int i = 0; i < mesh->triangle_count; i++) {
    const int* v = mesh->triangles[i].v;
    text_format(&text, "3 %d %d %d\n", v[0], v[1], v[2]);
  }
  return file_replace(path_of(output, name), text.data, text.size, output.error);
}

static bool write_json(Output output, const char* name, const json_t* root) {
  const char* path = path_of(output, name);
  return json_dump_file(root, path, kJsonStyle) == 0 || file_write_error(path, output.error);
}

static json_t* json_vector(Vec3 v) {
  return json_pack("[fff]", v.x, v.y, v.z);
}

static json_t* json_plane(Plane plane) {
  return json_pack("[ffff]", plane.normal.x, plane.normal.y, plane.normal.z, plane.offset);
}

// The pose in a scene that is `factor` times as large, as a 4×4 matrix by rows.
static json_t* json_pose(Affine pose, double factor) {
  double rows[16];
  affine_to_rows((Affine){pose.linear, scale(pose.offset, factor)}, rows);
  return value_rows(rows, 4, 4);
}

// ---- The input

static bool write_view(Output output, Draft* draft, int index, json_t* views) {
  Arena* arena = output.arena;
  const Camera* camera = &draft->cameras[index];
  const char* depth = arena_format(arena, "depth%d.png", index);
  const char* mask = arena_format(arena, "mask%d.png", index);
  const char* color = arena_format(arena, "color%d.png", index);
  const char* stated_mask = draft->options.input == EXAMPLE_NO_MASKS ? NULL : mask;
  json_array_append_new(
      views, json_pack("{ss sf ss ss* s{sf sf sf sf} so}", "depth", depth, "depth_unit",
                       DEPTH_UNIT * output.scale, "color", color, "mask", stated_mask, "intrinsics",
                       "fx", camera->fx, "fy", camera->fy, "cx", camera->cx, "cy", camera->cy,
                       "camera_to_world", json_pose(camera->pose, output.scale)));
  Arena mark = *arena;
  const Hit* hits = render_hits(arena, &draft->truth, camera);
  bool written = write_png(output, depth, camera, PNG_FORMAT_LINEAR_Y,
                           flawed_depth(arena, &draft->random, camera, hits)) &&
                 write_mask(output, mask, camera, draft->truth.object_count,
                            flawed_mask(arena, &draft->random, camera, hits)) &&
                 write_png(output, color, camera, PNG_FORMAT_RGB,
                           render_color(arena, &draft->truth, camera, hits));
  arena_rewind(arena, mark);
  return written;
}

static bool write_prior(Output output, Draft* draft, const TrueObject* object, json_t* entry) {
  const char* name = arena_format(output.arena, "meshes/%s.ply", object->name);
  Mesh mesh = flawed_mesh(output.arena, &draft->random, &object->solid.surface);
  json_object_set_new(entry, "mesh", json_string(name));
  json_object_set_new(entry, "pose", json_pose(flawed_pose(&draft->random, object), output.scale));
  return folder_create(NULL, path_of(output, "meshes"), NULL, output.error) &&
         write_ply(output, name, &mesh,
                   (Affine){.linear = mat_scale(mat_identity(), output.scale)});
}

static bool write_object(Output output, Draft* draft, int index, json_t* objects) {
  const TrueObject* object = &draft->truth.objects[index];
  json_t* entry = json_pack("{ss si}", "name", object->name, "mask_id", index + 1);
  json_array_append_new(objects, entry);
  if (draft->options.input == EXAMPLE_POSED && !write_prior(output, draft, object, entry))
    return false;
  json_object_set_new(entry, "friction", json_real(draft->truth.friction));
  if (object->states_density)
    json_object_set_new(entry, "density", json_real(object->solid.densities[0]));
  return true;
}

static bool write_input(Output output, Draft* draft) {
  const ExampleTruth* truth = &draft->truth;
  // Among furniture, no one plane is the support.
  json_t* plane = truth->furniture_count ? NULL : json_plane(truth->support);
  bool has_masks = draft->options.input != EXAMPLE_NO_MASKS;
  json_t* root =
      json_owned(output.arena, json_pack("{si s[] s{so* sf} so}", "atrest", 1, "views", "support",
                                         "plane", plane, "friction", truth->friction, "objects",
                                         has_masks ? json_array() : json_string("auto")));
  if (draft->slope != 0) json_object_set_new(root, "gravity", json_vector(vec3(0, 0, -kGravity)));
  for (int v = 0; v < truth->view_count; v++)
    if (!write_view(output, draft, v, json_object_get(root, "views"))) return false;
  for (int i = 0; has_masks && i < truth->object_count; i++)
    if (!write_object(output, draft, i, json_object_get(root, "objects"))) return false;
  return write_json(output, "scene.json", root);
}

// ---- The truth

// The corners of each convex part, in the object's own frame.
static json_t* json_parts(const Solid* solid) {
  json_t* parts = json_array();
  for (const Hull* hull = solid->hulls; hull < solid->hulls + solid->hull_count; hull++) {
    json_t* corners = json_array();
    for (int v = 0; v < hull->vertex_count; v++)
      corners = array_append(corners, json_vector(hull->vertices[v]));
    parts = array_append(parts, corners);
  }
  return parts;
}

static bool write_true_object(Output output, const TrueObject* object, json_t* objects) {
  const char* name = arena_format(output.arena, "truth.%s.ply", object->name);
  json_t* densities = value_numbers(object->solid.densities, object->solid.hull_count);
  json_array_append_new(
      objects, json_pack("{ss ss so sf so so so si}", "name", object->name, "surface", name, "pose",
                         json_pose(object->pose, 1), "mass", object->mass.mass, "center_of_mass",
                         json_vector(transform(object->pose, object->mass.center)), "densities",
                         densities, "parts", json_parts(&object->solid), "pixels", object->pixels));
  return write_ply(output, name, &object->solid.surface, object->pose);
}

static json_t* json_furniture(const ExampleTruth* truth) {
  json_t* list = json_array();
  for (int i = 0; i < truth->furniture_count; i++) {
    const Furniture* piece = &truth->furniture[i];
    json_t* corners = json_array();
    for (int v = 0; v < piece->hull.vertex_count; v++)
      json_array_append_new(corners, json_vector(transform(piece->pose, piece->hull.vertices[v])));
    json_array_append_new(
        list, json_pack("{ss so so so}", "name", piece->name, "size", json_vector(piece->size),
                        "pose", json_pose(piece->pose, 1), "corners", corners));
  }
  return list;
}

static bool write_truth(Output output, const ExampleTruth* truth, ExampleOptions options) {
  json_t* root = json_owned(
      output.arena, json_pack("{ss sI sb so sf s[]}", "kind", options.kind, "seed",
                              (json_int_t)options.seed, "at_rest", truth->at_rest, "support",
                              json_plane(truth->support), "friction", truth->friction, "objects"));
  for (int i = 0; i < truth->object_count; i++) {
    if (!write_true_object(output, &truth->objects[i], json_object_get(root, "objects")))
      return false;
  }
  if (truth->furniture_count) json_object_set_new(root, "furniture", json_furniture(truth));
  return write_json(output, "truth.json", root);
}

// The manifest is written last, so a new folder that has a manifest is complete.
bool scene_files_write(Draft* draft, const ExampleTruth* truth, const char* folder, Error* error) {
  Output output = {arena_child(draft->arena), folder, draft->options.scale, error};
  bool written = write_truth(output, truth, draft->options) && write_input(output, draft);
  arena_release(output.arena);
  return written;
}
