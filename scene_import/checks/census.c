#include "scene_import/checks/census.h"

#include "scene_import/view_files.h"

// How many of a mask's values a message lists.
enum { LISTED_IDS = 12 };
// A label is the table if it has this many times the background's points, and if most of a sample
// of them lie within this share of their spread from one plane.
enum { TABLE_RATIO = 10, TABLE_SAMPLES = 1000 };
static const double kFlatShare = 0.05;
// Labels come from blurred edges if most of them, and at least so many, have fewer pixels than
// this.
enum { LEAST_SPECKS = 8, SPECK_PIXELS = 20 };

const char* list_ids(Arena* arena, const bool* marked) {
  const char* list = NULL;
  for (int id = 1, count = 0; id < ID_COUNT; id++) {
    if (!marked[id]) continue;
    if (count++ == LISTED_IDS) return arena_format(arena, "%s, ...", list);
    list = list ? arena_format(arena, "%s, %d", list, id) : arena_format(arena, "%d", id);
  }
  return list;
}

const char* values_path(const ViewSource* source) {
  return source->mask.path ? source->mask.path : source->cloud;
}

typedef struct {
  size_t all, measured;
} Pixels;

// Indexed by label, from LABEL_IGNORED up.
static Pixels* count_pixels(const Loading* load) {
  const Frames* frames = load->frames;
  Pixels* pixels = NEW(load->scratch, Pixels, frames->object_count - LABEL_IGNORED) - LABEL_IGNORED;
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
  while (!object->masks && !object->ids[v].count) v++;
  const ViewSource* view = &load->manifest.views[v];
  const char* mask = object->masks
                         ? "its mask"
                         : arena_format(arena, "\"mask_id\" %s", ids_text(arena, object->ids[v]));
  if (pixels.all) {
    return arena_format(arena, "no pixel of %s has a valid depth in %s", mask,
                        has_several   ? "any view"
                        : view->cloud ? view->cloud
                                      : view->depth.path);
  }
  if (object->masks) return "its mask is empty, or others cover it";
  const char* held = list_ids(arena, seen);
  return arena_format(arena, "%s is not in %s%s, where the values are %s", mask, values_path(view),
                      has_several ? " or the other masks" : "", held ? held : "all 0");
}

static void renumber(Frames* frames, const int16_t* labels) {
  for (View* view = frames->views; view < frames->views + frames->view_count; view++) {
    for (size_t i = 0; i < view_pixels(view); i++) {
      if (view->label[i] >= 0) view->label[i] = labels[view->label[i]];
    }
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
  for (int i = 0; i < taken; i++) {
    near += fabs(dot(sub(points[i], frame.offset), frame.linear.z)) < kFlatShare * spread;
  }
  return 2 * near > taken;
}

// Many segmenters label the table too. As an object it would leave nothing to stand on. Returns its
// label, or LABEL_BACKGROUND.
static int find_table(const Loading* load, const Pixels* pixels) {
  const Frames* frames = load->frames;
  if (!load->manifest.finds_objects) return LABEL_BACKGROUND;
  int largest = LABEL_BACKGROUND;
  for (int i = 0; i < frames->object_count; i++) {
    if (pixels[i].measured > pixels[largest].measured) largest = i;
  }
  if (largest == LABEL_BACKGROUND) return largest;
  size_t count = pixels[largest].measured;
  bool is_table = !frames->has_support && frames->object_count > 1 &&
                  count > TABLE_RATIO * pixels[LABEL_BACKGROUND].measured &&
                  is_flat(load, largest, count);
  import_warn(&load->options, load->scratch,
              is_table ? "%s is flat and there is hardly any background, so it is taken as the "
                         "table; name the table's labels under \"background\""
                       : "%s has more points than the background; if it is the table, name its "
                         "labels under \"background\"",
              load->manifest.objects[largest].where);
  return is_table ? largest : LABEL_BACKGROUND;
}

static bool check_specks(const Loading* load, const Pixels* pixels) {
  int count = load->frames->object_count, specks = 0;
  for (int i = 0; i < count; i++) specks += pixels[i].all < SPECK_PIXELS;
  if (!load->manifest.finds_objects || specks < LEAST_SPECKS || 2 * specks <= count) return true;
  const ViewSource* view = &load->manifest.views[0];
  return FAIL(load->error, ERROR_INPUT,
              "%s: %d of the %d labels in %s have under %d pixels, as if its edges were smoothed; "
              "save or resize it without interpolation",
              view->where, specks, count, values_path(view), SPECK_PIXELS);
}

bool census_check(Loading* load, const bool* seen) {
  Frames* frames = load->frames;
  Manifest* manifest = &load->manifest;
  const Pixels* pixels = count_pixels(load);
  if (!check_specks(load, pixels)) return false;
  int16_t* labels = NEW(load->scratch, int16_t, frames->object_count);
  int table = find_table(load, pixels), left = frames->object_count - (table >= 0), kept = 0;
  for (int i = 0; i < frames->object_count; i++) {
    if (i == table) {
      labels[i] = LABEL_BACKGROUND;
    } else if (pixels[i].measured) {
      labels[i] = (int16_t)kept;
      frames->objects[kept] = frames->objects[i];
      manifest->objects[kept++] = manifest->objects[i];
    } else {
      labels[i] = LABEL_IGNORED;
      const char *where = manifest->objects[i].where,
                 *why = why_unseen(load, &manifest->objects[i], pixels[i], seen);
      if (!manifest->drops_unseen || --left == 0) {
        return FAIL(load->error, ERROR_INPUT,
                    "%s: %s; correct the mask, add a view that measures it, or remove the object",
                    where, why);
      }
      import_warn(&load->options, load->scratch, "%s is left out: %s", where, why);
    }
  }
  if (kept < frames->object_count) renumber(frames, labels);
  frames->object_count = kept;
  return true;
}
