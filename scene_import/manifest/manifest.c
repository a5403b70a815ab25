#include "scene_import/manifest/manifest.h"

#include "scene_import/formats/json_file.h"

enum { FORMAT_VERSION = 1 };

const double kDefaultFriction = 0.8;
const Range kFriction = {0, 10, "the Coulomb coefficient"};

// Gravity in m/s², from a small moon's to ten times the Earth's. Beyond, its unit is wrong.
static const double kLeastGravity = 0.1, kMostGravity = 100;

static const Range kVersion = {1, 1e6, "the format's version, which is 1"};

bool field_path(Fields fields, const char* key, const Manifest* manifest, const char** path) {
  if (!field_text(fields, key, path)) return false;
  if (*path) *path = path_beside(fields.arena, manifest->origin, *path);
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

static bool read_support(Fields root, Frames* frames) {
  static const char* const kKnown[] = {"plane", "friction", NULL};
  Fields support = fields_child(root, "support");
  double plane[4] = {0};
  frames->support_friction = kDefaultFriction;
  if (!support.json) return true;
  if (!fields_check(support, kKnown) || !field_numbers(support, "plane", 4, plane) ||
      !field_number(support, "friction", kFriction, &frames->support_friction)) {
    return false;
  }
  frames->has_support = field_get(support, "plane") != NULL;
  if (!frames->has_support) return true;
  Vec3 normal = vec3(plane[0], plane[1], plane[2]);
  if (norm(normal) < 1e-9) {
    return FIELDS_FAIL(support, "\"plane\" has no normal; give a, b, c, d of ax + by + cz + d = 0");
  }
  frames->support = (Plane){normalize(normal), plane[3] / norm(normal)};
  return true;
}

static bool read_gravity(Fields root, Frames* frames) {
  double gravity[3] = {0};
  if (!field_numbers(root, "gravity", 3, gravity)) return false;
  frames->has_gravity = field_get(root, "gravity") != NULL;
  frames->gravity = vec3(gravity[0], gravity[1], gravity[2]);
  double strength = norm(frames->gravity);
  if (!frames->has_gravity || (strength >= kLeastGravity && strength <= kMostGravity)) {
    return true;
  }
  return FIELDS_FAIL(root, "\"gravity\" has the length %g; give it in m/s^2, such as [0, 0, -9.81]",
                     strength);
}

bool manifest_open(Fields* root) {
  if (json_file_read(root->options->inputs, root->arena, root->where, &root->json, root->error))
    return read_version(*root);
  error_prefix(root->error, "%s: ", root->where);
  return false;
}

bool manifest_parse(Arena* arena, Fields root, Manifest* manifest, Frames* frames) {
  static const char* const kKnown[] = {"atrest",  "views",        "support", "gravity",
                                       "objects", "group_labels", "options", NULL};
  *frames = (Frames){0};
  return fields_check(root, kKnown) && manifest_views(arena, root, manifest, frames) &&
         read_support(root, frames) && read_gravity(root, frames) &&
         manifest_objects(arena, root, manifest, frames);
}
