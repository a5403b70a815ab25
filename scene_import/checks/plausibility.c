#include "scene_import/checks/plausibility.h"

#include "core/statistics.h"
#include "scene_import/formats/mesh_colors.h"

// Points or surface samples that a check looks at: enough for a median.
enum { SAMPLES = 400 };
// Share of an object's points, at each end of an axis, that may be flying pixels.
static const double kOutlierShare = 0.1;

// Metres at which a depth camera sees things on a table: the limits, and the usual distance.
static const double kNearest = 0.04, kFarthest = 12, kUsualRange = 0.8;
// Beyond this many metres a scene is possible, but a unit that is ten times too large is likelier.
static const double kUnusualRange = 2.5;
// Depth units differ by powers of ten. A ratio within this many decades of one counts as such.
static const double kDecadeTolerance = 0.15;
// A pose lies on the line of sight to its points if their directions' cosine is above this.
static const double kSameDirection = 0.95;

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

// The middle of an object's points may lie outside the box of its posed mesh by this many metres,
// or this share of its width, if that is more.
static const double kPoseSlack = 0.05, kPoseSlackShare = 0.5;
// A rotation seems transposed if the points are on average this share of the mesh's width from it,
// and this many times nearer once it is transposed. So many points and triangles are compared.
static const double kPoorFitShare = 0.03, kBetterFit = 3;
enum { FIT_POINTS = 40, FIT_TRIANGLES = 500 };
// Metres that the middle of an object's points may lie under the support.
static const double kDeepestUnder = 0.05;

// An object as the view with most of its points shows it.
typedef struct {
  int view;
  Vec3 center;  // the median on each axis
  double span;  // diagonal of the box around all but the outliers
} Sighting;

typedef struct {
  Arena* scratch;
  const Manifest* manifest;
  const Frames* frames;
  const ImportOptions* options;
  Error* error;
} Scene;

// Of the points that `view` saw; false if there are none.
static bool sight(const Cloud* cloud, int view, Sighting* sighting) {
  int first = 0, total = 0;
  while (first < cloud->count && cloud->views[first] != view) first++;
  while (first + total < cloud->count && cloud->views[first + total] == view) total++;
  if (!total) return false;
  const int count = imin(total, SAMPLES);
  double values[SAMPLES], middle[3], spans[3];
  for (int axis = 0; axis < 3; axis++) {
    for (int i = 0; i < count; i++) {
      values[i] = component(cloud->points[first + (int64_t)i * total / count], axis);
    }
    middle[axis] = quantile(values, count, 0.5);
    spans[axis] =
        quantile(values, count, 1 - kOutlierShare) - quantile(values, count, kOutlierShare);
  }
  *sighting = (Sighting){view, vec3(middle[0], middle[1], middle[2]),
                         norm(vec3(spans[0], spans[1], spans[2]))};
  return true;
}

static Sighting best_sighting(Scene scene, const Cloud* cloud) {
  int* counts = NEW(scene.scratch, int, scene.frames->view_count);
  int best = 0;
  for (int i = 0; i < cloud->count; i++)
    if (++counts[cloud->views[i]] > counts[best]) best = cloud->views[i];
  Sighting sighting = {0};
  sight(cloud, best, &sighting);
  return sighting;
}

static double nearest_power_of_ten(double x) {
  return pow(10, round(log10(x)));
}

// ---- Depth units

// The power of ten by which the posed mesh is farther from `eye` than its points, and as much
// larger; 1 if it is not so.
static double range_factor(Vec3 eye, Box box, Sighting sighting) {
  Vec3 to_mesh = sub(box_center(box), eye), to_points = sub(sighting.center, eye);
  if (dot(normalize(to_mesh), normalize(to_points)) < kSameDirection) return 1;
  double ratio = norm(to_mesh) / norm(to_points), factor = nearest_power_of_ten(ratio);
  bool is_in_range = norm(to_mesh) >= kNearest && norm(to_mesh) <= kFarthest;
  bool sizes_agree = box_diagonal(box) * kTooSmall > factor * sighting.span &&
                     box_diagonal(box) < kTooLarge * factor * sighting.span;
  return is_in_range && sizes_agree && fabs(log10(ratio / factor)) < kDecadeTolerance ? factor : 1;
}

static bool check_depth_unit(Scene scene, int view, const Box* boxes) {
  const Frames* frames = scene.frames;
  Vec3 eye = frames->views[view].camera.pose.offset;
  double* ranges = NEW(scene.scratch, double, frames->object_count + 1);
  double* factors = NEW(scene.scratch, double, frames->object_count);
  int count = 0, posed = 0;
  for (int i = 0; i < frames->object_count; i++) {
    Sighting sighting;
    if (!sight(&frames->objects[i].cloud, view, &sighting)) continue;
    ranges[count++] = distance(sighting.center, eye);
    if (!frames->objects[i].lacks_pose) factors[posed++] = range_factor(eye, boxes[i], sighting);
  }
  Sighting all;
  if (!frames->object_count && sight(&frames->background, view, &all))
    ranges[count++] = distance(all.center, eye);
  if (!count) return true;
  double range = quantile(ranges, count, 0.5), factor = posed ? quantile(factors, posed, 0.5) : 1;
  const ViewSource* source = &scene.manifest->views.items[view];
  const char* set_unit = scene.manifest->names.set_depth_unit;
  const double unit = *source->depth_unit;
  if (factor != 1) {
    return FAIL_AT(
        scene.error, source->where,
        "the depth puts the objects %.3g m from the camera but their poses %.3g m; set %s %g",
        range, range * factor, set_unit, unit * factor);
  }
  if (!posed && range > kUnusualRange && range <= kFarthest) {
    import_warn(scene.options, source->where,
                "the depth puts the objects %.3g m from the camera; if they were nearer, set %s %g",
                range, set_unit, unit / 10);
  }
  if (range >= kNearest && range <= kFarthest) return true;
  return FAIL_AT(scene.error, source->where,
                 "the depth puts the objects %.3g m from the camera; set %s %g", range, set_unit,
                 unit * nearest_power_of_ten(kUsualRange / range));
}

// ---- Mesh units

static bool stands_in_empty_space(const ObservedObject* object, const View* view) {
  const Camera* camera = &view->camera;
  if (object->lacks_pose || camera->height == 1) return false;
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

static bool check_mesh_unit(Scene scene, int index, Box box, Sighting sighting) {
  const View* view = &scene.frames->views[sighting.view];
  const ObjectSource* source = &scene.manifest->objects.items[index];
  double width = box_diagonal(box), range = distance(sighting.center, view->camera.pose.offset);
  bool too_small = width * kTooSmall < sighting.span && sighting.span < range / 2;
  bool too_large = width > kTooLarge * sighting.span &&
                   (width > kWidthPerRange * range ||
                    stands_in_empty_space(&scene.frames->objects[index], view));
  if (!too_small && !too_large) return true;
  return FAIL_AT(scene.error, source->where,
                 "mesh is %.3g m wide but its points span %.2g m; set \"mesh_unit\": %.3g", width,
                 sighting.span, likely_unit(width / value_or(source->mesh_unit, 1), sighting.span));
}

// ---- Poses

static bool reaches(Box box, Vec3 point) {
  return box_distance2(box, point) <=
         square(greater(kPoseSlack, kPoseSlackShare * box_diagonal(box)));
}

// Tries the usual mistakes, and names the one whose undoing lays the mesh nearest to its points.
static const char* pose_fix(const ObservedObject* object, Affine camera, Vec3 center) {
  Affine pose = object->pose, half_turn = {{{1, 0, 0}, {0, -1, 0}, {0, 0, -1}}, {0, 0, 0}};
  const struct {
    Affine pose;
    const char* fix;
  } mistakes[] = {
      {{pose.linear, scale(pose.offset, 0.001)}, "its translation is in millimetres: give metres"},
      {{pose.linear, scale(pose.offset, 0.01)}, "its translation is in centimetres: give metres"},
      {affine_inverse(pose), "it is inverted: give the map from the mesh to the world"},
      {compose(camera, pose), "it maps to the camera: multiply it by \"camera_to_world\""},
      {compose(camera, compose(camera, pose)), "\"camera_to_world\" is inverted: give its inverse"},
      {compose(compose(camera, half_turn), compose(affine_inverse(camera), pose)),
       "the camera has OpenGL's axes: give x right, y down and z forward"},
  };
  const char* fix = "check it, \"mask_id\" and \"camera_to_world\"";
  double nearest = INFINITY;
  for (size_t i = 0; i < sizeof mistakes / sizeof *mistakes; i++) {
    Box box = box_around_posed(object->mesh.vertices, object->mesh.vertex_count, mistakes[i].pose);
    if (box_distance2(box, center) > 0 || distance(box_center(box), center) >= nearest) continue;
    nearest = distance(box_center(box), center);
    fix = mistakes[i].fix;
  }
  return fix;
}

// The mean distance from the object's points to its mesh at `pose`.
static double misfit(const ObservedObject* object, Affine pose) {
  const Mesh* mesh = &object->mesh;
  double nearest[FIT_POINTS] = {0}, sum = 0;
  for (int t = 0; t < mesh->triangle_count; t += 1 + mesh->triangle_count / FIT_TRIANGLES) {
    Vec3 c[3];
    for (int k = 0; k < 3; k++) c[k] = transform(pose, mesh->vertices[mesh->triangles[t].v[k]]);
    for (int i = 0; i < FIT_POINTS; i++) {
      Vec3 p = object->cloud.points[(int64_t)i * object->cloud.count / FIT_POINTS];
      double gap = distance2(
          p, triangle_point(c, (Triangle){{0, 1, 2}}, triangle_nearest(c[0], c[1], c[2], p)));
      nearest[i] = t ? lesser(nearest[i], gap) : gap;
    }
  }
  for (int i = 0; i < FIT_POINTS; i++) sum += sqrt(nearest[i]);
  return sum / FIT_POINTS;
}

static void check_rotation(Scene scene, int index, Box box) {
  const ObservedObject* object = &scene.frames->objects[index];
  double given = misfit(object, object->pose);
  if (given < kPoorFitShare * box_diagonal(box)) return;
  double other = misfit(object, (Affine){transpose(object->pose.linear), object->pose.offset});
  if (other * kBetterFit > given) return;
  import_warn(scene.options, scene.manifest->objects.items[index].where,
              "the rotation in \"pose\" seems transposed: the points are %.0f mm from the "
              "mesh, and %.0f mm with its transpose",
              1000 * given, 1000 * other);
}

static bool check_pose(Scene scene, int index, Box box, Sighting sighting) {
  if (reaches(box, sighting.center)) {
    check_rotation(scene, index, box);
    return true;
  }
  return FAIL_AT(scene.error, scene.manifest->objects.items[index].where,
                 "\"pose\" puts the mesh %.3g m from its points; %s",
                 distance(box_center(box), sighting.center),
                 pose_fix(&scene.frames->objects[index],
                          scene.frames->views[sighting.view].camera.pose, sighting.center));
}

// ---- The support

static bool check_support(Scene scene, const Sighting* sightings) {
  const Frames* frames = scene.frames;
  const char* path = scene.manifest->name;
  if (!frames->has_support) return true;
  bool is_seen_from_above = false;
  for (int v = 0; v < frames->view_count; v++) {
    Vec3 eye = frames->views[v].camera.pose.offset;
    is_seen_from_above |= height_above(frames->support, eye) > 0;
  }
  if (!is_seen_from_above) {
    return FAIL_AT(scene.error, path,
                   "\"support\": the normal of \"plane\" points away from the camera; negate all "
                   "four numbers, and give the plane in the world's frame");
  }
  if (frames->has_gravity && dot(frames->gravity, frames->support.normal) >= 0) {
    return FAIL_AT(scene.error, path,
                   "\"gravity\" does not pull towards the support's \"plane\"; give the way that "
                   "things fall, such as [0, 0, -9.81] for the normal [0, 0, 1]");
  }
  for (int i = 0; i < frames->object_count; i++) {
    double under = -height_above(frames->support, sightings[i].center);
    if (under <= kDeepestUnder || frames->objects[i].is_static) continue;
    return FAIL_AT(scene.error, scene.manifest->objects.items[i].where,
                   "its points lie %.2g m under the support; check the sign and unit of the last "
                   "number of \"plane\" (a table at height h has [0, 0, 1, -h])",
                   under);
  }
  return true;
}

bool plausibility_check(const Loading* load) {
  Arena* scratch = load->scratch;
  const Frames* frames = load->frames;
  Scene scene = {scratch, load->manifest, frames, &load->options, load->error};
  Box* boxes = NEW(scratch, Box, frames->object_count);
  Sighting* sightings = NEW(scratch, Sighting, frames->object_count);
  for (int i = 0; i < frames->object_count; i++) {
    const ObservedObject* object = &frames->objects[i];
    boxes[i] = box_around_posed(object->mesh.vertices, object->mesh.vertex_count, object->pose);
    sightings[i] = best_sighting(scene, &object->cloud);
  }
  // Each mistake would also fail the checks after its own.
  for (int v = 0; v < frames->view_count; v++)
    if (!check_depth_unit(scene, v, boxes)) return false;
  for (int i = 0; i < frames->object_count; i++) {
    const ObservedObject* object = &frames->objects[i];
    // Without a pose, a rough mesh's scale is unknown too.
    if (object->lacks_pose && !object->is_exact) continue;
    if (!check_mesh_unit(scene, i, boxes[i], sightings[i]) ||
        (!object->lacks_pose && !check_pose(scene, i, boxes[i], sightings[i]))) {
      return false;
    }
  }
  return check_support(scene, sightings);
}
