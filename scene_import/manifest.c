#include "scene_import/manifest.h"

#include <string.h>

#include "scene_import/fields.h"
#include "scene_import/file.h"
#include "scene_import/json_file.h"

enum { FORMAT_VERSION = 1 };
// Well above real use; an object's index must fit a View's label.
enum { MAX_VIEWS = 256, MAX_OBJECTS = 4096, MAX_NAME_BYTES = 200 };

static const double kDefaultFriction = 0.8;
// A camera's rotation may be this far from orthonormal: that of a matrix rounded to two decimals.
static const double kRotationTolerance = 0.03;
// Gravity in m/s², from a small moon's to ten times the Earth's. Beyond, its unit is wrong.
static const double kLeastGravity = 0.1, kMostGravity = 100;

static const Range kVersion = {1, 1e6, "the format's version, which is 1"};
static const Range kDepthUnit = {1e-7, 1, "metres per depth unit (0.001 for millimetres)"};
static const Range kMeshUnit = {1e-9, 1e6, "metres per mesh unit (0.001 for millimetres)"};
static const Range kFocalLength = {10, 1e6, "the focal length in pixels"};
static const Range kPrincipalPoint = {-1e5, 1e5, "the principal point in pixels"};
static const Range kMaskId = {1, MAX_MASK_ID, "the object's value in the mask (0 is background)"};
static const Range kFriction = {0, 10, "the Coulomb coefficient"};
static const Range kMass = {1e-6, 1e4, "the mass in kg"};
static const Range kDensity = {5, 25000, "the density in kg/m^3 (1000 for water)"};

static Fields fields_of(Fields parent, json_t* json, const char* name) {
  parent.json = json;
  parent.where = arena_format(parent.arena, "%s: %s", parent.where, name);
  return parent;
}

static Fields fields_at(Fields root, const char* key, int index) {
  return fields_of(root, json_array_get(field_get(root, key), (size_t)index),
                   arena_format(root.arena, "%s[%d]", key, index));
}

static bool required_number(Fields fields, const char* key, Range range, double* number) {
  return field_require(fields, key, range.meaning) && field_number(fields, key, range, number);
}

static bool read_path(Fields fields, const char* key, const Manifest* manifest, const char** path) {
  if (!field_text(fields, key, path)) return false;
  if (*path) *path = path_beside(fields.arena, manifest->path, *path);
  return true;
}

static bool read_list_size(Fields root, const char* key, int most, int* count) {
  size_t size = json_array_size(field_get(root, key));
  if (size == 0) {
    return FIELDS_FAIL(root, "\"%s\" is missing, empty or not a list; give one or more in [ ]",
                       key);
  }
  if (size > (size_t)most) {
    return FIELDS_FAIL(root, "\"%s\" has %zu entries; give at most %d", key, size, most);
  }
  *count = (int)size;
  return true;
}

static bool read_version(Fields root) {
  int version = 0;
  if (!field_require(root, "atrest", "\"atrest\": 1 to mark the file as a scene manifest") ||
      !field_integer(root, "atrest", kVersion, &version)) {
    return false;
  }
  if (version == FORMAT_VERSION) return true;
  return FIELDS_FAIL(root,
                     "\"atrest\" is %d, a newer format than this release reads (%d); update atrest",
                     version, FORMAT_VERSION);
}

// ---- Views

static bool read_intrinsics(Fields view, Camera* camera) {
  static const char* const kKnown[] = {"fx", "fy", "cx", "cy", NULL};
  Fields fields = fields_of(view, field_get(view, "intrinsics"), "\"intrinsics\"");
  return field_require(view, "intrinsics", "fx, fy, cx and cy in pixels") &&
         fields_check(fields, kKnown) && required_number(fields, "fx", kFocalLength, &camera->fx) &&
         required_number(fields, "fy", kFocalLength, &camera->fy) &&
         required_number(fields, "cx", kPrincipalPoint, &camera->cx) &&
         required_number(fields, "cy", kPrincipalPoint, &camera->cy);
}

static bool read_camera_pose(Fields view, Affine* pose) {
  *pose = affine_identity();
  if (!field_affine(view, "camera_to_world", pose)) return false;
  Mat3 rotation = nearest_rotation(pose->linear);
  for (int axis = 0; axis < 3; axis++) {
    if (distance(column(rotation, axis), column(pose->linear, axis)) <= kRotationTolerance)
      continue;
    return FIELDS_FAIL(view,
                       "\"camera_to_world\" scales or shears; give a rotation and a translation");
  }
  pose->linear = rotation;
  return true;
}

static bool read_view(Fields root, int index, Manifest* manifest, Camera* camera) {
  static const char* const kKnown[] = {"depth",      "depth_unit",      "color", "mask",
                                       "intrinsics", "camera_to_world", NULL};
  Fields view = fields_at(root, "views", index);
  ViewSource* source = &manifest->views[index];
  source->where = view.where;
  return fields_check(view, kKnown) && field_require(view, "depth", "the path of a depth PNG") &&
         read_path(view, "depth", manifest, &source->depth) &&
         required_number(view, "depth_unit", kDepthUnit, &source->depth_unit) &&
         field_require(view, "mask", "the path of a label PNG") &&
         read_path(view, "mask", manifest, &source->mask) &&
         read_path(view, "color", manifest, &source->color) && read_intrinsics(view, camera) &&
         (index == 0 || field_require(view, "camera_to_world", "a pose for each further view")) &&
         read_camera_pose(view, &camera->pose);
}

static bool read_views(Arena* arena, Fields root, Manifest* manifest, Observation* observation) {
  if (!read_list_size(root, "views", MAX_VIEWS, &observation->view_count)) return false;
  observation->views = NEW(arena, View, observation->view_count);
  manifest->views = NEW(root.arena, ViewSource, observation->view_count);
  for (int v = 0; v < observation->view_count; v++) {
    if (!read_view(root, v, manifest, &observation->views[v].camera)) return false;
  }
  observation->has_world = field_get(fields_at(root, "views", 0), "camera_to_world") != NULL;
  return true;
}

// ---- Support and gravity

static bool read_support(Fields root, Observation* observation) {
  static const char* const kKnown[] = {"plane", "friction", NULL};
  Fields support = fields_of(root, field_get(root, "support"), "\"support\"");
  double plane[4] = {0};
  observation->support_friction = kDefaultFriction;
  if (!support.json) return true;
  if (!fields_check(support, kKnown) || !field_numbers(support, "plane", 4, plane) ||
      !field_number(support, "friction", kFriction, &observation->support_friction)) {
    return false;
  }
  observation->has_support = field_get(support, "plane") != NULL;
  if (!observation->has_support) return true;
  Vec3 normal = vec3(plane[0], plane[1], plane[2]);
  if (norm(normal) < 1e-9) {
    return FIELDS_FAIL(support, "\"plane\" has no normal; give a, b, c, d of ax + by + cz + d = 0");
  }
  observation->support = (Plane){normalize(normal), plane[3] / norm(normal)};
  return true;
}

static bool read_gravity(Fields root, Observation* observation) {
  double gravity[3] = {0};
  if (!field_numbers(root, "gravity", 3, gravity)) return false;
  observation->has_gravity = field_get(root, "gravity") != NULL;
  observation->gravity = vec3(gravity[0], gravity[1], gravity[2]);
  double strength = norm(observation->gravity);
  if (!observation->has_gravity || (strength >= kLeastGravity && strength <= kMostGravity)) {
    return true;
  }
  return FIELDS_FAIL(root, "\"gravity\" has the length %g; give it in m/s^2, such as [0, 0, -9.81]",
                     strength);
}

// ---- Objects

// From here on the object's messages carry its name.
static bool read_name(Arena* arena, Fields* fields, const char** name) {
  const char* text = NULL;
  if (!field_text(*fields, "name", &text)) return false;
  if (!text) return true;
  if (strlen(text) > MAX_NAME_BYTES) {
    return FIELDS_FAIL(*fields, "\"name\" is longer than %d bytes; shorten it", MAX_NAME_BYTES);
  }
  fields->where = arena_format(fields->arena, "%s \"%s\"", fields->where, text);
  if (strcmp(text, "world") == 0) {
    return FIELDS_FAIL(*fields, "\"name\" is reserved for MuJoCo's world body; choose another");
  }
  *name = arena_format(arena, "%s", text);
  return true;
}

static bool read_material(Fields fields, ObservedObject* object) {
  if (field_get(fields, "mass") && field_get(fields, "density")) {
    return FIELDS_FAIL(fields, "has both \"mass\" and \"density\"; keep one of them");
  }
  object->friction = kDefaultFriction;
  return field_number(fields, "friction", kFriction, &object->friction) &&
         field_number(fields, "mass", kMass, &object->mass) &&
         field_number(fields, "density", kDensity, &object->density) &&
         field_flag(fields, "static", &object->is_static);
}

static bool read_object(Arena* arena, Fields root, int index, Manifest* manifest,
                        ObservedObject* object) {
  static const char* const kKnown[] = {"name",     "mask_id", "mesh",    "mesh_unit", "pose",
                                       "friction", "mass",    "density", "static",    NULL};
  Fields fields = fields_at(root, "objects", index);
  if (!read_name(arena, &fields, &object->name)) return false;
  ObjectSource* source = &manifest->objects[index];
  *source = (ObjectSource){.where = fields.where, .mesh_unit = 1};
  return fields_check(fields, kKnown) && field_require(fields, "name", "a name for its body") &&
         field_require(fields, "mask_id", kMaskId.meaning) &&
         field_integer(fields, "mask_id", kMaskId, &source->mask_id) &&
         field_require(fields, "mesh", "the path of a rough OBJ, GLB, PLY or STL mesh") &&
         read_path(fields, "mesh", manifest, &source->mesh) &&
         field_number(fields, "mesh_unit", kMeshUnit, &source->mesh_unit) &&
         field_require(fields, "pose", "a rough 4x4 matrix from the mesh to the world") &&
         field_affine(fields, "pose", &object->pose) && read_material(fields, object);
}

static bool check_unique(const Manifest* manifest, const ObservedObject* objects, int index,
                         Error* error) {
  const ObjectSource* source = &manifest->objects[index];
  for (int other = 0; other < index; other++) {
    if (strcmp(objects[other].name, objects[index].name) == 0) {
      return FAIL(error, ERROR_INPUT, "%s: \"name\" repeats that of objects[%d]; give each its own",
                  source->where, other);
    }
    if (manifest->objects[other].mask_id == source->mask_id) {
      return FAIL(error, ERROR_INPUT,
                  "%s: \"mask_id\" %d repeats that of \"%s\"; give each its own value in the mask",
                  source->where, source->mask_id, objects[other].name);
    }
  }
  return true;
}

static bool read_objects(Arena* arena, Fields root, Manifest* manifest, Observation* observation) {
  if (!read_list_size(root, "objects", MAX_OBJECTS, &observation->object_count)) return false;
  observation->objects = NEW(arena, ObservedObject, observation->object_count);
  manifest->objects = NEW(root.arena, ObjectSource, observation->object_count);
  for (int i = 0; i < observation->object_count; i++) {
    if (!read_object(arena, root, i, manifest, &observation->objects[i]) ||
        !check_unique(manifest, observation->objects, i, root.error)) {
      return false;
    }
  }
  return true;
}

bool manifest_read(Arena* arena, Arena* scratch, const char* path, const ImportOptions* options,
                   Manifest* manifest, Observation* observation, Error* error) {
  static const char* const kKnown[] = {"atrest", "views", "support", "gravity", "objects", NULL};
  Fields root = {.where = path, .arena = scratch, .options = options, .error = error};
  *manifest = (Manifest){.path = path};
  *observation = (Observation){0};
  if (!json_file_read(scratch, path, &root.json, error)) {
    error_prefix(error, "%s: ", path);
    return false;
  }
  // The version comes first: a newer format's fields are not worth a warning each.
  return read_version(root) && fields_check(root, kKnown) &&
         read_views(arena, root, manifest, observation) && read_support(root, observation) &&
         read_gravity(root, observation) && read_objects(arena, root, manifest, observation);
}
