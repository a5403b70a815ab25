#include "perception/objects/objects.h"

#include <string.h>

#include "perception/cloud_view.h"
#include "perception/objects/join_views.h"
#include "perception/objects/segments.h"
#include "perception/objects/view_labels.h"
#include "scene/clouds.h"

// A point of a cloud takes the label of its pixel if it lies within this many pixel widths of it.
static const double kOnSurface = 6;

static int pixel_count(const View* view) {
  return view->camera.width * view->camera.height;
}

static void relabel(Labelling* labelling, const int* labels) {
  for (int v = 0; v < labelling->maps.count; v++) {
    const View* view = &labelling->views[v];
    for (int p = 0; p < pixel_count(view); p++)
      if (view->label[p] >= 0) view->label[p] = (int16_t)labels[view->label[p]];
    depth_map_relabel(&labelling->maps.items[v]);
  }
}

void labelling_change(Labelling* labelling, const int* labels) {
  const int count = labelling->names.count;
  int* numbers = NEW(labelling->scratch, int, count);
  labelling->names.count = 0;
  for (int i = 0; i < count; i++) {
    if (labels[i] != i) continue;
    numbers[i] = labelling->names.count++;
    labelling->names.items[numbers[i]] = labelling->names.items[i];
  }
  for (int i = 0; i < count; i++) {
    int last = i;
    for (int hops = 0; hops < count && last >= 0 && labels[last] != last; hops++)
      last = labels[last];
    if (labels[i] != i)
      numbers[i] = last >= 0 && labels[last] == last ? numbers[last] : LABEL_BACKGROUND;
  }
  relabel(labelling, numbers);
}

// Objects whose middle lies outside the Frames' region become background.
static void keep_inside_region(Labelling* labelling) {
  const int count = labelling->names.count;
  int *votes = NEW(labelling->scratch, int, count), *labels = NEW(labelling->scratch, int, count);
  for (const DepthMap* map = labelling->maps.items;
       map < labelling->maps.items + labelling->maps.count; map++) {
    for (const Cell* cell = map->cells; cell < map->cells + map->count; cell++) {
      if (cell->label >= 0 && cell->depth > 0)
        votes[cell->label] += box_distance2(labelling->frames->region, cell->point) == 0 ? 1 : -1;
    }
  }
  for (int i = 0; i < count; i++) labels[i] = votes[i] > 0 ? i : LABEL_BACKGROUND;
  labelling_change(labelling, labels);
}

// Each view's objects get numbers after those that are there already.
static void segment_view(Labelling* labelling, int v) {
  View* view = &labelling->views[v];
  Arena* scratch = arena_child(labelling->scratch);
  const Regions regions = segments_find(scratch, &labelling->maps.items[v]);
  bool are_picked = false;
  const Names names = view->proposal_count
                          ? labels_from_proposals(&regions, labelling->options, view, &are_picked)
                          : labels_from_regions(&regions, view);
  labelling->are_found &= !are_picked;
  const int first = labelling->names.count, room = imin(names.count, INT16_MAX - first);
  for (int p = 0; p < pixel_count(view); p++) {
    if (view->label[p] >= 0)
      view->label[p] = (int16_t)(view->label[p] < room ? first + view->label[p] : LABEL_BACKGROUND);
  }
  for (int i = 0; i < room; i++) PUSH(labelling->scratch, labelling->names, names.items[i]);
  depth_map_relabel(&labelling->maps.items[v]);
  arena_release(scratch);
}

static void take_earlier(Labelling* labelling, const Observation* earlier) {
  bool has_names = false;
  for (int v = 0; v < labelling->maps.count; v++) {
    has_names |= labelling->views[v].proposal_count > 0;
    const View* view = earlier->view_count ? &earlier->views[v] : &earlier->cloud_view;
    memcpy(labelling->views[v].label, view->label, (size_t)pixel_count(view) * sizeof *view->label);
    depth_map_relabel(&labelling->maps.items[v]);
  }
  for (int b = 0; b < earlier->object_count; b++)
    PUSH(labelling->scratch, labelling->names, has_names ? earlier->objects[b].name : NULL);
}

Labelling labelling_create(Arena* arena, Arena* scratch, const Frames* frames,
                           PerceptionOptions options) {
  const int count = imax(1, frames->view_count);
  Labelling labelling = {arena,
                         scratch,
                         frames,
                         options,
                         NEW(arena, View, count),
                         .are_given = frames->object_count > 0};
  bool any = false;
  labelling.are_found = !labelling.are_given;
  for (int v = 0; v < count; v++) {
    View* view = &labelling.views[v];
    *view = frames->view_count ? frames->views[v] : cloud_view(arena, frames);
    any |= view->is_unlabelled;
  }
  for (View* view = labelling.views; view < labelling.views + count && (any || options.earlier);
       view++)
    view->label = COPY(arena, int16_t, view->label, pixel_count(view));
  labelling.maps = depth_maps_build(scratch, labelling.views, count, options.threads);
  if (options.earlier) take_earlier(&labelling, options.earlier);
  if (!any || options.earlier) return labelling;

  for (int b = 0; b < frames->object_count; b++)
    PUSH(scratch, labelling.names, frames->objects[b].name);
  for (int v = 0; v < count; v++)
    if (labelling.views[v].is_unlabelled) segment_view(&labelling, v);
  if (count > 1)
    labelling_change(&labelling, views_join(scratch, labelling.maps, labelling.names.count,
                                            frames->object_count));
  if (frames->has_region && !labelling.are_given) keep_inside_region(&labelling);
  return labelling;
}

// ---- The objects

static const char* unique_name(Arena* arena, const ObservedObject* earlier, int count,
                               const char* name) {
  const char* unique = arena_format(arena, "%s", name);
  for (int i = 0, number = 2; i < count; i++) {
    if (strcmp(earlier[i].name, unique) != 0) continue;
    unique = arena_format(arena, "%s_%d", name, number++);
    i = -1;
  }
  return unique;
}

static void clouds_from_view(Arena* arena, const View* view, const Cloud* all,
                             ObservedObject* objects, int count) {
  int* labels = NEW(arena, int, all->count);
  for (int i = 0; i < all->count; i++) {
    const Vec3 image = camera_project(&view->camera, all->points[i]);
    labels[i] = LABEL_BACKGROUND;
    if (!(image.x > -0.5 && image.y > -0.5 && image.x < view->camera.width - 0.5 &&
          image.y < view->camera.height - 0.5))
      continue;
    const int p = (int)(image.y + 0.5) * view->camera.width + (int)(image.x + 0.5);
    if (view->label[p] < 0 ||
        fabs(image.z - view->depth[p]) > kOnSurface * image.z / view->camera.fx)
      continue;
    labels[i] = view->label[p];
    objects[labels[i]].cloud.count++;
  }
  for (int b = 0; b < count; b++)
    objects[b].cloud = (Cloud){.points = NEW(arena, Vec3, objects[b].cloud.count)};
  for (int i = 0; i < all->count; i++) {
    if (labels[i] < 0) continue;
    Cloud* cloud = &objects[labels[i]].cloud;
    cloud->points[cloud->count++] = all->points[i];
  }
}

void labelling_deliver(const Labelling* labelling, Observation* observation) {
  Arena* arena = labelling->arena;
  Frames own = *labelling->frames;
  own.objects = COPY(arena, ObservedObject, own.objects, own.object_count);
  if (own.view_count) own.views = labelling->views;
  if (!labelling->are_given) {
    own.object_count = labelling->names.count;
    own.objects = NEW(arena, ObservedObject, own.object_count);
    for (int b = 0; b < own.object_count; b++) {
      const char* name = labelling->names.items[b];
      own.objects[b] = (ObservedObject){
          .name = unique_name(arena, own.objects, b,
                              name ? name : arena_format(arena, "object_%d", b + 1)),
          .pose = affine_identity(),
          .friction = kDefaultFriction,
          .lacks_pose = true};
    }
  }
  if (labelling->names.count && own.view_count) clouds_build(arena, labelling->scratch, &own);
  if (labelling->names.count && !own.view_count)
    clouds_from_view(arena, labelling->views, &own.background, own.objects, own.object_count);
  observation->views = own.views;
  observation->view_count = own.view_count;
  observation->objects = own.objects;
  observation->object_count = own.object_count;
  observation->has_own_labels = !labelling->are_given;
  observation->has_found_objects = labelling->are_found;
  if (!own.view_count) observation->cloud_view = labelling->views[0];
}
