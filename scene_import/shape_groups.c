#include "scene_import/shape_groups.h"

#include <string.h>

#include "core/text.h"
#include "geometry/mesh_equal.h"

// A pose scales its mesh if it changes the volume by more than this share.
static const double kLeastScaling = 1e-3;

static bool check_text(Loading* load, int index) {
  const char* group = load->frames->objects[index].shape_group;
  // The word that MuJoCo reserves for a body does no harm here.
  const char* fault = strcmp(group, "world") == 0 ? NULL : name_fault(load->scratch, group);
  if (!fault) return true;
  return FAIL(load->error, ERROR_INPUT, "%s: \"shape_group\" %s",
              load->manifest->objects.items[index].where,
              *group ? fault : "is empty; give the same text to each object of the group");
}

// The first object of a group that has a mesh; NULL if none has.
static const ObservedObject* mesh_giver(const Frames* frames, const char* group) {
  for (const ObservedObject* o = frames->objects; o < frames->objects + frames->object_count; o++)
    if (texts_match(o->shape_group, group) && object_has_mesh(o)) return o;
  return NULL;
}

static bool check_mesh(Loading* load, int index, const ObservedObject* giver) {
  const ObservedObject* object = &load->frames->objects[index];
  const char* field = !meshes_are_equal(&object->mesh, &giver->mesh) ? "mesh"
                      : object->is_exact != giver->is_exact          ? "shape"
                                                                     : NULL;
  return !field ||
         FAIL(load->error, ERROR_INPUT,
              "%s: its \"%s\" differs from that of \"%s\", which is in the same \"shape_group\" "
              "\"%s\"; give both the same, or give the mesh to only one",
              load->manifest->objects.items[index].where, field, giver->name, giver->shape_group);
}

// Without a pose, a fixed mesh would have its own size. So if the giver's pose scales it, the
// object stays without one, and the solver hands it the finished shape.
static void take_mesh(ObservedObject* object, const ObservedObject* giver) {
  if (giver->is_exact && fabs(determinant(giver->pose.linear) - 1) > kLeastScaling) return;
  object->mesh = giver->mesh;
  object->colors = giver->colors;
  object->hulls = giver->hulls;
  object->hull_count = giver->hull_count;
  object->is_exact = giver->is_exact;
}

bool shape_groups_resolve(Loading* load) {
  const Frames* frames = load->frames;
  const ObservedObject** givers = NEW(load->scratch, const ObservedObject*, frames->object_count);
  for (int i = 0; i < frames->object_count; i++) {
    const ObservedObject* object = &frames->objects[i];
    if (!object->shape_group) continue;
    givers[i] = mesh_giver(frames, object->shape_group);
    if (!check_text(load, i) || (object_has_mesh(object) && !check_mesh(load, i, givers[i])))
      return false;
  }
  for (int i = 0; i < frames->object_count; i++)
    if (givers[i] && !object_has_mesh(&frames->objects[i]))
      take_mesh(&frames->objects[i], givers[i]);
  return true;
}
