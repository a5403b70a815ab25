#include "scene_import/checks/masks.h"

#include "scene_import/label_colors.h"
#include "scene_import/view_files.h"

// How many of a mask's values a message lists.
enum { LISTED_IDS = 12 };
// A label is taken as the table if it has TABLE_RATIO times as many points as the background, and
// if it is flat: most of a sample of its points are nearer to one plane than kFlatShare of their
// mean distance from their centre.
enum { TABLE_RATIO = 10, TABLE_SAMPLES = 1000 };
static const double kFlatShare = 0.05;
// Blurred edges give many labels with a few pixels each. The image is refused if most labels, and
// at least LEAST_SPECKS, have fewer than SPECK_PIXELS.
enum { LEAST_SPECKS = 8, SPECK_PIXELS = 20 };

const char* list_ids(const Loading* load, const bool* marked) {
  Arena* arena = load->scratch;
  const char* list = NULL;
  for (int id = 1, count = 0; id < ID_COUNT; id++) {
    if (!marked[id]) continue;
    if (count++ == LISTED_IDS) return arena_format(arena, "%s, ...", list);
    list = list ? arena_format(arena, "%s, %s", list, label_text(load, id)) : label_text(load, id);
  }
  return list;
}

const char* values_path(const ViewSource* source) {
  return source->mask.path ? source->mask.path : source->cloud;
}

typedef struct {
  size_t all, measured;  // the measured ones have a depth
} Pixels;

// Indexed by label, from LABEL_IGNORED up.
static Pixels* count_pixels(const Loading* load) {
  const Frames* frames = load->frames;
  Pixels* pixels =
      NEW(load->scratch, Pixels, load->manifest->objects.count - LABEL_IGNORED) - LABEL_IGNORED;
  for (const View* view = frames->views; view < frames->views + frames->view_count; view++) {
    for (size_t i = 0; i < view_pixels(view); i++) {
      pixels[view->label[i]].all++;
      pixels[view->label[i]].measured += view->depth[i] > 0;
    }
  }
  return pixels;
}

static const char* why_unseen(const Loading* load, const ObjectSource* object, Pixels pixels,
                              const bool* seen) {
  Arena* arena = load->scratch;
  bool has_several = load->frames->view_count > 1;
  int v = 0;
  while (!object->masks[v] && !object->ids[v].count) v++;
  const ViewSource* view = &load->manifest->views.items[v];
  const char* mask = object->masks[v] ? "its mask"
                                      : arena_format(arena, "%s %s", load->manifest->names.mask_id,
                                                     ids_text(arena, object->ids[v]));
  if (pixels.all) {
    return arena_format(arena, "no pixel of %s has a valid depth in %s", mask,
                        has_several   ? "any view"
                        : view->cloud ? view->cloud
                                      : view->depth.path);
  }
  const IdSet ids = label_colors_resolve(load, v, object->ids[v]);
  if (object->masks[v] || (ids.count && seen[ids.items[0].first]))
    return "its mask is empty, or others cover it";
  const char* held = list_ids(load, seen);
  return arena_format(arena, "%s is not in %s%s, where the values are %s", mask, values_path(view),
                      has_several ? " or the other masks" : "", held ? held : "all 0");
}

static void renumber(Frames* frames, const int16_t* labels) {
  for (View* view = frames->views; view < frames->views + frames->view_count; view++) {
    for (size_t i = 0; i < view_pixels(view); i++)
      if (view->label[i] >= 0) view->label[i] = labels[view->label[i]];
  }
}

// ---- A table that has a label

static bool is_flat(const Loading* load, int label, size_t count) {
  const Frames* frames = load->frames;
  Vec3* points = NEW(load->scratch, Vec3, TABLE_SAMPLES);
  size_t stride = 1 + count / TABLE_SAMPLES, passed = 0;
  int taken = 0, near = 0;
  for (int v = 0; v < frames->view_count; v++) {
    const View* view = &frames->views[v];
    for (int i = 0; i < (int)view_pixels(view); i++) {
      if (view->label[i] != label || view->depth[i] == 0 || passed++ % stride) continue;
      int row = i / view->camera.width;
      points[taken++] =
          load->view_data[v].points
              ? load->view_data[v].points[i]
              : camera_unproject(&view->camera, i % view->camera.width, row, view->depth[i]);
    }
  }
  Affine frame = principal_frame(points, taken);
  double spread = 0;
  for (int i = 0; i < taken; i++) spread += distance(points[i], frame.offset) / taken;
  for (int i = 0; i < taken; i++)
    near += fabs(dot(sub(points[i], frame.offset), frame.linear.z)) < kFlatShare * spread;
  return 2 * near > taken;
}

// Many segmenters label the table too. If it became an object, no background would be left in which
// to find the support. Returns the table's label, or LABEL_BACKGROUND if it has none.
static int find_table(const Loading* load, const Pixels* pixels) {
  if (!load->manifest->finds_objects) return LABEL_BACKGROUND;
  int largest = LABEL_BACKGROUND;
  for (int i = 0; i < load->manifest->objects.count; i++)
    if (pixels[i].measured > pixels[largest].measured) largest = i;
  if (largest == LABEL_BACKGROUND) return largest;
  size_t count = pixels[largest].measured;
  bool is_table = !load->manifest->support_plane && load->manifest->objects.count > 1 &&
                  count > TABLE_RATIO * pixels[LABEL_BACKGROUND].measured &&
                  is_flat(load, largest, count);
  import_warn(&load->options, "",
              is_table ? "%s is flat and there is hardly any background, so it is taken as the "
                         "table; name the table's labels under %s"
                       : "%s has more points than the background; if it is the table, name its "
                         "labels under %s",
              load->manifest->objects.items[largest].where, load->manifest->names.background);
  return is_table ? largest : LABEL_BACKGROUND;
}

static bool check_specks(const Loading* load, const Pixels* pixels) {
  int count = load->manifest->objects.count, specks = 0;
  for (int i = 0; i < count; i++) specks += pixels[i].all < SPECK_PIXELS;
  if (!load->manifest->finds_objects || specks < LEAST_SPECKS || 2 * specks <= count) return true;
  const ViewSource* view = &load->manifest->views.items[0];
  return FAIL_AT(load->error, view->where,
                 "%d of the %d labels in %s have under %d pixels, as if its edges were smoothed; "
                 "save or resize it without interpolation",
                 specks, count, values_path(view), SPECK_PIXELS);
}

bool masks_check(Loading* load, const bool* seen) {
  Frames* frames = load->frames;
  Manifest* manifest = load->manifest;
  const Pixels* pixels = count_pixels(load);
  if (!check_specks(load, pixels)) return false;
  int16_t* labels = NEW(load->scratch, int16_t, load->manifest->objects.count);
  int table = find_table(load, pixels), left = load->manifest->objects.count - (table >= 0),
      kept = 0;
  for (int i = 0; i < load->manifest->objects.count; i++) {
    if (i == table) {
      labels[i] = LABEL_BACKGROUND;
    } else if (pixels[i].measured) {
      labels[i] = (int16_t)kept;
      manifest->objects.items[kept++] = manifest->objects.items[i];
    } else {
      labels[i] = LABEL_IGNORED;
      const char *where = manifest->objects.items[i].where,
                 *why = why_unseen(load, &manifest->objects.items[i], pixels[i], seen);
      if (!(manifest->drops_unseen || manifest->finds_objects) || --left == 0) {
        return FAIL_AT(load->error, where, "%s; correct the mask%s", why,
                       manifest->drops_unseen
                           ? " or the depth"
                           : ", add a view that measures it, or remove the object");
      }
      import_warn(&load->options, "", "%s is left out: %s", where, why);
    }
  }
  if (kept < load->manifest->objects.count) renumber(frames, labels);
  load->manifest->objects.count = kept;
  return true;
}
