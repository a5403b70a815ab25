#include "scene_import/checks/values.h"

#include <string.h>

#include "scene_import/limits.h"

static const Range kDepthUnit = {1e-7, 1, "metres per depth unit (0.001 for millimetres)"};
const Range kMeshUnit = {1e-9, 1e6, "metres per mesh unit (0.001 for millimetres)"};
static const Range kLabelGroup = {1, MAX_MASK_ID, "how many labels in a row make one object"};
static const Range kFriction = {0, 10, "the Coulomb coefficient"};
static const Range kMass = {1e-6, 1e4, "the mass in kg"};
static const Range kDensity = {5, 25000, "the density in kg/m^3 (1000 for water)"};

// Gravity in m/s², from a small moon's to ten times the Earth's. Outside this, its unit is wrong.
static const double kLeastGravity = 0.1, kMostGravity = 100;
// No coordinate or scale of a scene comes near this, and products of a few such stay finite.
static const double kLargestEntry = 1e9;
// How far a matrix's last row may be from 0 0 0 1, for rounding in the file.
static const double kLastRowTolerance = 1e-4;
// A matrix is singular if its determinant is below this share of the cube of its longest column.
static const double kLeastVolumeShare = 1e-3;
// A camera's rotation may be this far from orthonormal, as a matrix rounded to two decimals is.
static const double kRotationTolerance = 0.03;

// The part of the manifest that is being checked.
typedef struct {
  Error* error;
  const char* where;
  Manifest* manifest;
} Part;

#define REFUSE(part, ...) FAIL_AT((part).error, (part).where, __VA_ARGS__)

// ---- Kinds of value

static bool in_range(Part part, const char* name, Range range, const double* value) {
  return check_number(part.error, part.where, name, range, value);
}

static bool check_entries(Part part, const char* name, const double* values, int count) {
  for (int i = 0; values && i < count; i++) {
    if (isnan(values[i])) return REFUSE(part, "%s holds NaN; give finite numbers", name);
    if (fabs(values[i]) <= kLargestEntry) continue;
    return REFUSE(part, "%s holds %g; give finite numbers below %g", name, values[i],
                  kLargestEntry);
  }
  return true;
}

bool check_matrix(Error* error, const char* where, const char* name, const double* m) {
  const Part part = {error, where, NULL};
  if (!m) return true;
  if (!check_entries(part, name, m, 16)) return false;
  const Affine a = affine_from_rows(m);
  const bool ends_in_one = fabs(m[15] - 1) <= kLastRowTolerance;
  if (!ends_in_one || norm(vec3(m[12], m[13], m[14])) > kLastRowTolerance) {
    if (ends_in_one && norm(a.offset) <= kLastRowTolerance)
      return REFUSE(part, "%s is transposed: the translation is in its last row; write it by rows",
                    name);
    return REFUSE(part, "%s ends in the row %g %g %g %g; make that 0 0 0 1", name, m[12], m[13],
                  m[14], m[15]);
  }
  const double longest = greater(norm(a.linear.x), greater(norm(a.linear.y), norm(a.linear.z)));
  if (fabs(determinant(a.linear)) <= kLeastVolumeShare * pow(longest, 3))
    return REFUSE(part, "%s is singular; put a rotation in its upper left 3x3", name);
  return determinant(a.linear) > 0 ||
         REFUSE(part, "%s is mirrored; flip one axis back to make it right-handed", name);
}

static bool check_ids(Part part, const char* name, IdSet ids, int least) {
  return ids_are_labels(ids, least) ||
         ids_refuse(part.error, part.where, name, ids_text(part.manifest->arena, ids));
}

// In "masks\new\box.png", JSON reads a line feed and a backspace, which no path holds.
static const char* with_backslashes(Arena* arena, const char* path) {
  static const char kControls[] = "\b\f\n\r\t", kLetters[] = "bfnrt";
  char *restored = NEW(arena, char, 2 * strlen(path) + 1), *end = restored;
  for (; *path; path++) {
    const char* control = strchr(kControls, *path);
    if (control) *end++ = '\\';
    *end++ = *(control ? &kLetters[control - kControls] : path);
  }
  return restored;
}

// Checks a path as the user wrote it, and replaces it by one that can be opened.
static bool resolve(Part part, const char* name, const char** path) {
  if (!*path) return true;
  const Manifest* manifest = part.manifest;
  const char* fault = text_fault(*path);
  if (fault && manifest->is_file) {
    *path = with_backslashes(manifest->arena, *path);
    fault = text_fault(*path);
  }
  if (fault) return REFUSE(part, "%s %s", name, fault);
  *path = path_beside(manifest->arena, manifest->is_file ? manifest->name : "", *path);
  return true;
}

static bool resolve_each(Part part, const char* name, Paths paths) {
  for (int i = 0; i < paths.count; i++)
    if (!resolve(part, name, &paths.items[i])) return false;
  return true;
}

// ---- Views

static bool check_cloud(Part part, const ViewSource* view) {
  const FieldNames* names = &part.manifest->names;
  if (view->depth.path || view->intrinsics.path || view->intrinsics.has_numbers) {
    return REFUSE(part, "%s takes the place of %s and %s; keep one", names->cloud, names->depth,
                  names->intrinsics);
  }
  return check_entries(part, "\"viewpoint\"", view->viewpoint, 3);
}

static bool check_depth(Part part, const ImportOptions* options, ViewSource* view) {
  Manifest* manifest = part.manifest;
  const FieldNames* names = &manifest->names;
  Intrinsics* k = &view->intrinsics;
  if (!view->depth.path) {
    return REFUSE(part, "%s is missing; give the path of a depth image, or a %s", names->depth,
                  names->cloud);
  }
  if (!k->path && !k->has_numbers) {
    return REFUSE(part, "%s is missing; give fx, fy, cx and cy in pixels, or the camera's file",
                  names->intrinsics);
  }
  const char* where = place_within(manifest->arena, part.where, names->intrinsics);
  if (!intrinsics_complete((Fields){NULL, where, manifest->arena, options, part.error}, k))
    return false;
  if (view->images && strcmp(view->images, "raw") != 0 && strcmp(view->images, "rectified") != 0)
    return REFUSE(part, "%s is \"%.40s\"; give raw or rectified", names->images, view->images);
  return view->depth_unit || k->depth_unit != 0 || !manifest->is_file ||
         REFUSE(part, "%s is missing; give %s", names->depth_unit, kDepthUnit.meaning);
}

static bool check_camera_pose(Part part, const double* matrix, bool is_required) {
  const char* name = part.manifest->names.camera_to_world;
  if (!matrix)
    return !is_required || REFUSE(part, "%s is missing; give a pose for each further view", name);
  if (!check_matrix(part.error, part.where, name, matrix)) return false;
  const Mat3 given = affine_from_rows(matrix).linear, rotation = nearest_rotation(given);
  for (int axis = 0; axis < 3; axis++) {
    if (distance(column(rotation, axis), column(given, axis)) > kRotationTolerance)
      return REFUSE(part, "%s scales or shears; give a rotation and a translation", name);
  }
  return true;
}

// A "mask" that is a folder stands for the silhouettes in it.
static bool resolve_proposals(Part part, ViewSource* view) {
  static const char* const kImages[] = {".png",  ".jpg", ".jpeg", ".npy", ".tif",
                                        ".tiff", ".pgm", ".npz",  ".exr", NULL};
  const char *name = part.manifest->names.mask, *folder = view->mask.path;
  if (!resolve_each(part, name, view->proposals)) return false;
  if (folder && !view->mask.raster.samples && is_folder(folder)) {
    if (!part.manifest->finds_objects) {
      return REFUSE(part, "%s: %s is a folder; set \"objects\": \"auto\", or give a label image",
                    name, folder);
    }
    view->mask.path = NULL;
    view->proposals = folder_files(part.manifest->arena, folder, kImages);
    if (!view->proposals.count)
      return REFUSE(part, "%s holds no images; name the masks' folder", folder);
  }
  return view->proposals.count <= MAX_OBJECTS ||
         REFUSE(part, "%s names %d files; give up to %d", name, view->proposals.count, MAX_OBJECTS);
}

static bool check_view(Part part, const ImportOptions* options, int index) {
  const FieldNames* names = &part.manifest->names;
  ViewSource* view = &part.manifest->views.items[index];
  part.where = view->where;
  return resolve(part, names->depth, &view->depth.path) &&
         resolve(part, names->cloud, &view->cloud) &&
         resolve(part, names->intrinsics, &view->intrinsics.path) &&
         resolve(part, names->mask, &view->mask.path) && resolve_proposals(part, view) &&
         resolve(part, names->color, &view->color.path) &&
         resolve_each(part, names->ignore_mask, view->ignore_masks) &&
         (view->cloud ? check_cloud(part, view) : check_depth(part, options, view)) &&
         in_range(part, names->depth_unit, kDepthUnit, view->depth_unit) &&
         check_ids(part, names->ignore, view->ignore, 1) &&
         check_ids(part, names->background, view->background, 0) &&
         check_camera_pose(part, view->camera_to_world, index > 0);
}

// ---- Objects

// Each of the paths is a mesh file, or a folder that is replaced by its mesh files.
static bool resolve_hulls(Part part, Paths* hulls) {
  Arena* arena = part.manifest->arena;
  const Paths given = *hulls;
  *hulls = (Paths){0};
  for (int i = 0; i < given.count; i++) {
    const char* path = given.items[i];
    if (!resolve(part, "\"hulls\"", &path)) return false;
    Paths files =
        is_folder(path) ? folder_files(arena, path, kMeshExtensions) : (Paths){&path, 1, 1};
    if (!files.count || hulls->count + files.count > MAX_GIVEN_HULLS) {
      return REFUSE(part, "\"hulls\": %s holds %d mesh files; give from 1 to %d in all", path,
                    files.count, MAX_GIVEN_HULLS);
    }
    for (int f = 0; f < files.count; f++) PUSH(arena, *hulls, files.items[f]);
  }
  return true;
}

static bool check_shape(Part part, ObjectSource* object) {
  if (!resolve(part, "\"mesh\"", &object->mesh) || !resolve_hulls(part, &object->hulls) ||
      !check_matrix(part.error, part.where, "\"pose\"", object->pose))
    return false;
  if (object->mesh || object->hulls.count) return true;
  if (object->is_exact)
    return REFUSE(part, "\"shape\" is \"fixed\" but \"mesh\" is missing; give the model");
  return !object->pose ||
         REFUSE(part, "has a \"pose\" but \"mesh\" is missing; give the mesh, or remove the pose");
}

bool check_quantities(Error* error, const char* where, const ObjectSource* object) {
  const Part part = {error, where, NULL};
  if (object->mass && object->density)
    return REFUSE(part, "has both \"mass\" and \"density\"; keep one of them");
  return in_range(part, "\"mesh_unit\"", kMeshUnit, object->mesh_unit) &&
         in_range(part, "\"friction\"", kFriction, object->friction) &&
         in_range(part, "\"mass\"", kMass, object->mass) &&
         in_range(part, "\"density\"", kDensity, object->density);
}

static bool check_object(Part part, int index) {
  const Manifest* manifest = part.manifest;
  ObjectSource* object = &manifest->objects.items[index];
  part.where = object->where;
  const char* fault = name_fault(manifest->arena, object->name);
  if (fault) return REFUSE(part, "\"name\" %s", fault);
  for (int other = 0; other < index; other++) {
    if (strcmp(manifest->objects.items[other].name, object->name) == 0)
      return REFUSE(part, "\"name\" repeats that of objects[%d]; give each its own", other);
  }
  for (int v = 0; v < manifest->views.count; v++) {
    if (!check_ids(part, manifest->names.mask_id, object->ids[v], 1) ||
        !resolve(part, manifest->names.mask, &object->masks[v]))
      return false;
  }
  return check_quantities(part.error, part.where, object) && check_shape(part, object);
}

// ---- The scene

static bool check_support(Part part) {
  const double* plane = part.manifest->support_plane;
  const char* name = part.manifest->names.plane;
  if (*part.where) part.where = place_within(part.manifest->arena, part.where, "\"support\"");
  if (!check_entries(part, name, plane, 4)) return false;
  if (plane && norm(vec3(plane[0], plane[1], plane[2])) < 1e-9)
    return REFUSE(part, "%s has no normal; give a, b, c, d of ax + by + cz + d = 0", name);
  return in_range(part, "\"friction\"", kFriction, part.manifest->support_friction);
}

static bool check_gravity(Part part, const double* gravity) {
  const char* name = part.manifest->names.gravity;
  if (!gravity) return true;
  if (!check_entries(part, name, gravity, 3)) return false;
  const double length = norm(vec3(gravity[0], gravity[1], gravity[2]));
  return (length >= kLeastGravity && length <= kMostGravity) ||
         REFUSE(part, "%s has the length %g; give it in m/s^2, such as 0, 0, -9.81", name, length);
}

static bool check_region(Part part, const double* region) {
  if (!check_entries(part, "\"region\"", region, 6)) return false;
  return !region || (region[0] < region[3] && region[1] < region[4] && region[2] < region[5]) ||
         REFUSE(part, "\"region\" has no volume; give the least x, y and z, and then the greatest");
}

static bool check_label_group(Part part, const double* group) {
  const char* name = part.manifest->names.group_labels;
  if (!group) return true;
  if (!part.manifest->finds_objects)
    return REFUSE(part, "%s is for objects that are found in a label image; remove it", name);
  return in_range(part, name, kLabelGroup, group) &&
         (*group == floor(*group) || REFUSE(part, "%s is %g; give a whole number", name, *group));
}

bool manifest_check(Manifest* manifest, const ImportOptions* options, Error* error) {
  const Part whole = {error, manifest->name, manifest};
  if (manifest->objects.count > MAX_OBJECTS)
    return REFUSE(whole, "has %d objects; give up to %d", manifest->objects.count, MAX_OBJECTS);
  for (int v = 0; v < manifest->views.count; v++)
    if (!check_view(whole, options, v)) return false;
  for (int i = 0; i < manifest->objects.count; i++)
    if (!check_object(whole, i)) return false;
  return resolve(whole, "\"library\"", &manifest->library) && check_support(whole) &&
         check_gravity(whole, manifest->gravity) && check_region(whole, manifest->region) &&
         check_label_group(whole, manifest->group_labels);
}
