#include "scene_import/checks/plausibility.h"

#include "scene_import/checks/alignment.h"
#include "scene_import/checks/cameras.h"
#include "scene_import/checks/depth.h"
#include "scene_import/checks/focal.h"
#include "scene_import/checks/poses.h"
#include "scene_import/checks/units.h"

// Metres that the middle of an object's points may lie under the support.
static const double kDeepestUnder = 0.05;

static bool check_support(const Loading* load, const Sighting* sightings) {
  const Frames* frames = load->frames;
  const char* path = load->manifest->name;
  const FieldNames* names = &load->manifest->names;
  if (!frames->has_support) return true;
  bool is_seen_from_above = false;
  for (int v = 0; v < frames->view_count; v++) {
    Vec3 eye = frames->views[v].camera.pose.offset;
    is_seen_from_above |= height_above(frames->support, eye) > 0;
  }
  if (!is_seen_from_above) {
    return FAIL_AT(load->error, path,
                   "the normal of %s points away from the camera; negate all "
                   "four numbers, and give the plane in the world's frame",
                   names->plane);
  }
  if (frames->has_gravity && dot(frames->gravity, frames->support.normal) >= 0) {
    return FAIL_AT(load->error, path,
                   "%s does not pull towards %s; give the way that "
                   "things fall, such as 0, 0, -9.81 for the normal 0, 0, 1",
                   names->gravity, names->plane);
  }
  for (int i = 0; i < frames->object_count; i++) {
    double under = -height_above(frames->support, sightings[i].center);
    if (under <= kDeepestUnder || frames->objects[i].is_static) continue;
    return FAIL_AT(load->error, load->manifest->objects.items[i].where,
                   "its points lie %.2g m under the support; check the sign and unit of the last "
                   "number of %s (a table at height h has 0, 0, 1, -h)",
                   under, names->plane);
  }
  return true;
}

static bool check_view(const Loading* load, int v) {
  const Ranging ranging = range_poses(load, v);
  return depth_check_values(load, v) && focal_check(load, v, ranging.is_aimed) &&
         alignment_check(load, v) && depth_check_axis(load, v) &&
         depth_unit_check_poses(load, v, ranging);
}

// Each mistake would also fail the checks after its own.
bool plausibility_check(const Loading* load) {
  const Frames* frames = load->frames;
  for (int v = 0; v < frames->view_count; v++)
    if (!check_view(load, v)) return false;
  if (!cameras_check_mix_ups(load)) return false;
  for (int v = 0; v < frames->view_count; v++)
    if (!depth_unit_check_range(load, v)) return false;
  Sighting* sightings = NEW(load->scratch, Sighting, frames->object_count);
  for (int i = 0; i < frames->object_count; i++) {
    const ObservedObject* object = &frames->objects[i];
    sightings[i] = best_sighting(load, &object->cloud);
    // Without a pose, a rough mesh's scale is unknown too.
    if ((!object->lacks_pose || object->is_exact) && !mesh_unit_check(load, i, &sightings[i]))
      return false;
  }
  return poses_check(load, sightings) && check_support(load, sightings) &&
         cameras_check_agreement(load);
}
