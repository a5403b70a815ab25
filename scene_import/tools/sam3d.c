// SAM 3D Objects: per object a mask, a y-up GLB of unit size, and a scale, rotation and translation
// in a camera with x left and y up.
#include <stdlib.h>
#include <string.h>

#include "core/statistics.h"
#include "scene_import/formats/json_file.h"
#include "scene_import/formats/mesh_file.h"
#include "scene_import/limits.h"
#include "scene_import/tools/tools.h"

// Without a point map from the user, its lengths are a guess from one picture. They are taken as
// metres if they agree with the depth to this share.
static const double kMetricSlack = 0.1;
// A pose is dropped if the mesh's centre is farther from that of its points than this share of its
// width.
static const double kUsefulReach = 0.5;

// One of SAM 3D's objects. The manifest has them in the same order.
typedef struct {
  const char *name, *mesh;
  bool has_pose;
  Affine pose;
  Box box;       // of the posed mesh
  Vec3 seen;     // the mean of its points
  double ratio;  // the depth of its points over that of the mesh's front; 0 if unknown
} Piece;

// Tensors come with a batch axis: [[w, x, y, z]]. A scale may be one number.
static bool read_tensor(Fields file, const char* key, int count, double* numbers) {
  const json_t* value = field_get(file, key);
  while (json_array_size(value) == 1) value = json_array_get(value, 0);
  bool is_read = json_flatten(value, numbers, count) == count;
  if (json_is_number(value) && strcmp(key, "scale") == 0) {
    is_read = true;
    for (int i = 0; i < count; i++) numbers[i] = json_number_value(value);
  }
  for (int i = 0; is_read && i < count; i++) is_read = fabs(numbers[i]) < 1e9;
  return is_read ||
         FIELDS_FAIL(file, "\"%s\" is missing or not %d numbers; save output[\"%s\"].tolist()", key,
                     count, key);
}

static bool read_pose(Fields tool, const char* path, Affine* pose) {
  static const Mat3 kYUpToZUp = {{1, 0, 0}, {0, 0, 1}, {0, -1, 0}};
  static const Affine kToCamera = {{{-1, 0, 0}, {0, -1, 0}, {0, 0, 1}}, {0, 0, 0}};
  Fields file;
  double q[4], t[3], s[3];
  if (!tool_read_json(tool, path, &file) || !read_tensor(file, "rotation", 4, q) ||
      !read_tensor(file, "translation", 3, t) || !read_tensor(file, "scale", 3, s)) {
    return false;
  }
  double length = sqrt(square(q[0]) + square(q[1]) + square(q[2]) + square(q[3]));
  if (length < 1e-6 || lesser(s[0], lesser(s[1], s[2])) <= 0)
    return FIELDS_FAIL(file, "has a zero rotation or a scale that is not positive; save it again");
  // PyTorch3D multiplies row vectors, so the quaternion acts as its inverse.
  Mat3 turn = transpose(
      rotation_from_quat((Quat){q[0] / length, q[1] / length, q[2] / length, q[3] / length}));
  Mat3 stretch = {{s[0], 0, 0}, {0, s[1], 0}, {0, 0, s[2]}};
  *pose =
      compose(kToCamera, (Affine){mat_mul(turn, mat_mul(stretch, kYUpToZUp)), {t[0], t[1], t[2]}});
  return true;
}

static bool add_piece(Fields tool, const char* folder, const char* mesh, Manifest* manifest,
                      Piece* piece) {
  Arena* arena = tool.arena;
  const char *stem = path_stem(arena, mesh), *base = arena_format(arena, "%s/%s", folder, stem);
  const char* mask = FIND_FILE(arena, base, ".png", ".PNG");
  const char* pose = FIND_FILE(arena, base, ".json", ".JSON");
  if (!mask) {
    return FIELDS_FAIL(tool, "%s has no mask; save it as %s.png, or move the mesh away", mesh,
                       base);
  }
  bool is_number = !stem[strspn(stem, "0123456789")];
  const char* name = is_number ? arena_format(arena, "object_%s", stem) : stem;
  *piece = (Piece){manifest_unique_name(manifest, name), mesh, .has_pose = pose != NULL};
  manifest_add_object(manifest, piece->name)->masks[0] = mask;
  if (pose) return read_pose(tool, pose, &piece->pose);
  import_warn(tool.options, "", "%s.json is missing; the pose of \"%s\" will be searched for", base,
              piece->name);
  return true;
}

// The mean depth of the faces that look at the camera, each by its size in the image.
static double front_depth(const Mesh* mesh) {
  double sum = 0, total = 0;
  for (int t = 0; t < mesh->triangle_count; t++) {
    Vec3 middle =
        triangle_point(mesh->vertices, mesh->triangles[t], vec3(1.0 / 3, 1.0 / 3, 1.0 / 3));
    double size =
        greater(0, -dot(triangle_cross(mesh->vertices, mesh->triangles[t]), normalize(middle)));
    sum += size * middle.z;
    total += size;
  }
  return total > 0 ? sum / total : 0;
}

static bool measure(Fields tool, const Cloud* cloud, Piece* piece) {
  Arena* arena = arena_child(tool.arena);
  Mesh mesh;
  if (!mesh_read(arena, arena, piece->mesh, 1, &mesh, tool.error)) {
    error_prefix(tool.error, "%s: ", piece->mesh);
    return false;
  }
  for (int i = 0; i < mesh.vertex_count; i++)
    mesh.vertices[i] = transform(piece->pose, mesh.vertices[i]);
  piece->box = box_around(mesh.vertices, mesh.vertex_count);
  piece->seen = principal_frame(cloud->points, cloud->count).offset;
  double front = front_depth(&mesh);
  piece->ratio = front > 0 ? piece->seen.z / front : 0;
  arena_release(arena);
  return true;
}

// Finds the factor from SAM 3D's lengths to metres: the median ratio between the depth of an
// object's points and that of its posed mesh. The points come from a trial import of the masks
// alone, which works on a copy of the manifest because it removes the objects that are not seen.
static bool find_scale(Fields tool, Manifest trial, Piece* pieces, double* factor) {
  const int count = trial.objects.count;
  trial.views.items = COPY(tool.arena, ViewSource, trial.views.items, trial.views.count);
  trial.objects.items = COPY(tool.arena, ObjectSource, trial.objects.items, count);
  ImportOptions quiet = {.threads = tool.options->threads};
  Frames frames;
  if (!import_manifest(tool.arena, &trial, quiet, &frames, tool.error)) return false;
  double* ratios = NEW(tool.arena, double, count);
  int known = 0;
  for (int i = 0, seen = 0; i < count && seen < frames.object_count; i++) {
    const ObservedObject* object = &frames.objects[seen];
    if (strcmp(object->name, pieces[i].name) != 0) continue;
    seen++;
    if (pieces[i].has_pose && !measure(tool, &object->cloud, &pieces[i])) return false;
    if (pieces[i].ratio > 0) ratios[known++] = pieces[i].ratio;
  }
  const double ratio = known ? quantile(ratios, known, 0.5) : 1;
  *factor = fabs(ratio - 1) > kMetricSlack ? ratio : 1;
  return true;
}

static void add_shape(Fields tool, const Piece* piece, double factor, Manifest* manifest,
                      ObjectSource* object) {
  object->mesh = piece->mesh;
  double off = distance(scale(box_center(piece->box), factor), piece->seen);
  if (piece->ratio > 0 && off <= kUsefulReach * factor * box_diagonal(piece->box)) {
    Affine pose = {mat_scale(piece->pose.linear, factor), scale(piece->pose.offset, factor)};
    object->pose = manifest_matrix(manifest, pose);
  } else if (piece->seen.z > 0) {
    import_warn(tool.options, tool.where,
                "the pose of \"%s\" is %.2g m from its points, and is left out; it will be "
                "searched for",
                piece->name, off);
  }
}

bool sam3d_describe(Fields tool, const Conversion* conversion, Manifest* manifest) {
  static const char* const kGlb[] = {".glb", NULL};
  const char* folder = conversion->folders[0];
  if (!conversion->depth || !conversion->intrinsics) {
    return FIELDS_FAIL(tool,
                       "its output has no depth; give the picture's --depth and --intrinsics");
  }
  ViewSource* view = tool_add_view(conversion, manifest);
  if (!view->color.path)
    view->color.path = FIND_FILE(tool.arena, folder, "/image.png", "/image.jpg");
  Paths meshes = folder_files(tool.arena, folder, kGlb);
  if (!meshes.count || meshes.count > MAX_OBJECTS) {
    return FIELDS_FAIL(
        tool,
        "%s holds %d GLB files; export each of up to %d objects as N.glb beside its mask N.png",
        folder, meshes.count, MAX_OBJECTS);
  }
  Piece* pieces = NEW(tool.arena, Piece, meshes.count);
  for (int i = 0; i < meshes.count; i++)
    if (!add_piece(tool, folder, meshes.items[i], manifest, &pieces[i])) return false;
  double factor = 1;
  if (!find_scale(tool, *manifest, pieces, &factor)) return false;
  if (factor != 1) {
    import_warn(tool.options, tool.where,
                "its lengths are not the depth's, and are multiplied by %.3g", factor);
  }
  for (int i = 0; i < meshes.count; i++)
    add_shape(tool, &pieces[i], factor, manifest, &manifest->objects.items[i]);
  return true;
}
