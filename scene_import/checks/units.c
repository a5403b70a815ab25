#include "scene_import/checks/units.h"

#include "core/statistics.h"
#include "geometry/rays.h"
#include "scene_import/formats/mesh_colors.h"

// Metres at which things on a table usually are. Beyond the second a scene is possible, but a unit
// that is too large is likelier.
static const double kUsualRange = 0.8, kUnusualRange = 2.5;
// Rays to an object's points, and surface samples of its mesh.
enum { RAYS = 40, SAMPLES = 400 };
// A mesh lies on the rays to its points if this share of them hit it.
static const double kAimedShare = 0.5;
// A rough pose is this share of its range off, so a factor that near to a usual unit's is that one.
static const double kRangeTolerance = 0.06;

// A mesh is too small if its points span this many times its width.
static const double kTooSmall = 4;
// Occlusion may leave any share of an object in sight. So a mesh this many times wider than its
// points is too large only if it dwarfs its distance from the camera, or stands in empty space.
static const double kTooLarge = 5, kWidthPerRange = 3;
// It stands in empty space if this share of its samples in the image lies this far, in metres, in
// front of what the camera saw.
static const double kEmptyShare = 0.25, kEmptyMargin = 0.05;
// A mesh is usually this many times as wide as its points, once the outliers are gone.
static const double kUsualWidth = 1.6;

// ---- Depth units

// How many times as far as its points the posed mesh lies; 0 if their rays miss it.
static double range_factor(Arena* arena, const ObservedObject* object, const Sighting* sighting,
                           Vec3 eye) {
  const Mesh* mesh = &object->mesh;
  const RayTarget* target = ray_target_create(arena, mesh);
  const Affine to_mesh = affine_inverse(object->pose);
  const Vec3 origin = transform(to_mesh, eye);
  double factors[RAYS];
  int hits = 0;
  for (int i = 0; i < RAYS; i++) {
    const Vec3 ray = sub(transform(to_mesh, sighted_point(sighting, i, RAYS)), origin);
    const int hit = ray_first_hit(target, origin, ray, 0);
    if (hit < 0) continue;
    const Triangle triangle = mesh->triangles[hit];
    const Vec3 normal = triangle_cross(mesh->vertices, triangle);
    factors[hits++] = dot(normal, sub(mesh->vertices[triangle.v[0]], origin)) / dot(normal, ray);
  }
  return hits >= kAimedShare * RAYS ? quantile(factors, hits, 0.5) : 0;
}

Ranging range_poses(const Loading* load, int v) {
  const Frames* frames = load->frames;
  const Vec3 eye = frames->views[v].camera.pose.offset;
  Sighting* sightings = NEW(load->scratch, Sighting, frames->object_count);
  int posed = 0, reached = 0, aimed = 0;
  for (int i = 0; i < frames->object_count; i++) {
    const ObservedObject* object = &frames->objects[i];
    if (!object->lacks_pose) sightings[i] = sight(&object->cloud, v);
    if (!sightings[i].count) continue;
    posed++;
    reached += box_reaches(posed_box(object, object->pose), &sightings[i]);
  }
  if (reached == posed) return (Ranging){posed > 0, 1};
  double* factors = NEW(load->scratch, double, posed);
  for (int i = 0; i < frames->object_count; i++) {
    if (!sightings[i].count) continue;
    const Arena mark = *load->scratch;
    factors[aimed] = range_factor(load->scratch, &frames->objects[i], &sightings[i], eye);
    // A mesh and a pose that are both in millimetres are not the depth's fault.
    const double range = factors[aimed] * distance(sightings[i].center, eye);
    aimed += is_in_range(range);
    arena_rewind(load->scratch, mark);
  }
  if (2 * aimed <= posed) return (Ranging){false, 1};
  const double factor = quantile(factors, aimed, 0.5);
  int agreeing = 0;
  for (int i = 0; i < aimed; i++) agreeing += fabs(factors[i] / factor - 1) < kRangeTolerance;
  const bool is_scaled = 2 * agreeing > posed && fabs(factor - 1) > 2 * kRangeTolerance;
  return (Ranging){true, is_scaled ? factor : 1};
}

bool depth_unit_check_poses(const Loading* load, int v, Ranging ranging) {
  if (ranging.factor == 1) return true;
  const ViewSource* source = &load->manifest->views.items[v];
  const double range = typical_range(load, v), unit = *source->depth_unit * ranging.factor;
  const char* fix =
      arena_format(load->scratch,
                   "%.3g, or, if the depth is right, scale the meshes and their distances by %.3g",
                   unit, 1 / ranging.factor);
  for (int i = 0; i < USUAL_UNITS; i++) {
    if (fabs(kUsualUnits[i] / unit - 1) < kRangeTolerance)
      fix = arena_format(load->scratch, "%g", kUsualUnits[i]);
  }
  return FAIL_AT(
      load->error, source->where,
      "the depth puts the objects %.3g m from the camera but their poses %.3g m; set %s %s", range,
      range * ranging.factor, load->manifest->names.set_depth_unit, fix);
}

// Nothing tells these sensors' units from a power of ten.
static const char* other_units(const Loading* load, int v, double unit) {
  const ViewData* data = &load->view_data[v];
  if (!data->depth_bits || data->depth_is_float || fabs(log10(unit) + 3.5) > 1) return "";
  return " (a RealSense L515 has 0.00025, an SR300 0.000125, and the TUM datasets 0.0002)";
}

bool depth_unit_check_range(const Loading* load, int v) {
  const ViewSource* source = &load->manifest->views.items[v];
  const char* set_unit = load->manifest->names.set_depth_unit;
  const double range = typical_range(load, v), unit = *source->depth_unit;
  if (!has_poses(load->frames) && range > kUnusualRange && range <= kFarthest) {
    import_warn(
        &load->options, source->where,
        "the depth puts the objects %.3g m from the camera; if they were nearer, set %s %g%s",
        range, set_unit, unit / 10, other_units(load, v, unit / 10));
  }
  if (range == 0 || is_in_range(range)) return true;
  const double likely = unit * pow(10, round(log10(kUsualRange / range)));
  return FAIL_AT(load->error, source->where,
                 "the depth puts the objects %.3g m from the camera; set %s %g%s", range, set_unit,
                 likely, other_units(load, v, likely));
}

// ---- Mesh units

static bool stands_in_empty_space(const ObservedObject* object, const View* view) {
  const Camera* camera = &view->camera;
  if (object->lacks_pose || !has_pixels(view)) return false;
  Random random = {0};
  int framed = 0, empty = 0;
  for (int i = 0; i < 10 * SAMPLES && framed < SAMPLES; i++) {
    Triangle triangle = object->mesh.triangles[random_below(&random, object->mesh.triangle_count)];
    Vec3 point = triangle_point(object->mesh.vertices, triangle, random_weights(&random));
    Vec3 p = camera_project(camera, transform(object->pose, point));
    if (!(p.x >= 0 && p.x < camera->width && p.y >= 0 && p.y < camera->height)) continue;
    framed++;
    empty += view->depth[(size_t)p.y * (size_t)camera->width + (size_t)p.x] > p.z + kEmptyMargin;
  }
  return empty > kEmptyShare * framed;
}

// The first usual unit at which the mesh covers its points without dwarfing them, else any unit.
static double likely_unit(double units_wide, double span) {
  static const double kUnits[] = {0.001, 0.01, 0.0254, 0.1, 1};
  for (size_t i = 0; i < sizeof kUnits / sizeof *kUnits; i++) {
    double width = units_wide * kUnits[i];
    if (width >= span && (i == 0 || width < kTooLarge * span)) return kUnits[i];
  }
  return kUsualWidth * span / units_wide;
}

bool mesh_unit_check(const Loading* load, int index, const Sighting* sighting) {
  const ObservedObject* object = &load->frames->objects[index];
  const View* view = &load->frames->views[sighting->view];
  const ObjectSource* source = &load->manifest->objects.items[index];
  double width = box_diagonal(posed_box(object, object->pose)),
         range = distance(sighting->center, view->camera.pose.offset);
  bool too_small = width * kTooSmall < sighting->span && sighting->span < range / 2;
  bool too_large = width > kTooLarge * sighting->span &&
                   (width > kWidthPerRange * range || stands_in_empty_space(object, view));
  if (!too_small && !too_large) return true;
  return FAIL_AT(load->error, source->where,
                 "mesh is %.3g m wide but its points span %.2g m; set %s %.3g", width,
                 sighting->span, load->manifest->names.set_mesh_unit,
                 likely_unit(width / value_or(source->mesh_unit, 1), sighting->span));
}
