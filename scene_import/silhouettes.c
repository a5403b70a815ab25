#include "scene_import/silhouettes.h"

#include "scene_import/proposals.h"

// A mask repeats others if they leave it less than this share, and that is only an outline.
static const double kLeastLeft = 0.25;

typedef struct {
  Loading* load;
  int v;
  View* view;
  size_t* areas;  // per object: its pixels so far, with those that others took
} Painting;

// Where two overlap, the smaller one wins, because a segmenter's mask of a bowl often covers what
// lies in it.
static void paint(const Painting* painting, Proposal mask, int label) {
  for (int i = 0; i < mask.count; i++) {
    int16_t* held = &painting->view->label[mask.pixels[i]];
    if (label == LABEL_IGNORED || *held == LABEL_BACKGROUND ||
        (*held >= 0 && painting->areas[*held] > (size_t)mask.count))
      *held = (int16_t)label;
  }
  if (label >= 0) painting->areas[label] += (size_t)mask.count;
}

// An object has one mask, while all masks in a file may be ignored.
static bool paint_file(const Painting* painting, const char* where, const char* field,
                       const char* path, int label) {
  Loading* load = painting->load;
  Arena* arena = arena_child(load->scratch);
  ViewFile file = {where, field, .role = IMAGE_SILHOUETTE};
  if (!view_file_open(load, painting->v, (ImageSource){.path = path}, arena, &file)) return false;
  const int count = label == LABEL_IGNORED ? file.content.mask_count : 0;
  for (int i = count ? 0 : WHOLE_FILE; i < count; i++) {
    const Arena mark = *arena;
    Image image;
    if (!view_file_image(load, painting->v, &file, i, arena, &image)) return false;
    paint(painting, silhouette_pixels(arena, &image), label);
    arena_rewind(arena, mark);
  }
  arena_release(arena);
  return true;
}

static bool is_inner(const View* view, int pixel) {
  const int width = view->camera.width, u = pixel % width, v = pixel / width;
  if (u == 0 || v == 0 || u == width - 1 || v == view->camera.height - 1) return false;
  for (int i = 0; i < 9; i++)
    if (view->label[pixel + (i / 3 - 1) * width + i % 3 - 1] != view->label[pixel]) return false;
  return true;
}

// Of a near copy of another mask, a fringe is left, which would become a body of its own.
static void drop_fringes(const Painting* painting) {
  View* view = painting->view;
  Arena* arena = painting->load->scratch;
  const int count = painting->load->manifest->objects.count, pixels = (int)view_pixels(view);
  double* left = NEW(arena, double, count);
  bool* has_inside = NEW(arena, bool, count);
  for (int i = 0; i < pixels; i++) {
    const int label = view->label[i];
    if (label < 0) continue;
    left[label]++;
    has_inside[label] = has_inside[label] || is_inner(view, i);
  }
  for (int i = 0; i < pixels; i++) {
    const int label = view->label[i];
    if (label >= 0 && !has_inside[label] &&
        left[label] < kLeastLeft * (double)painting->areas[label])
      view->label[i] = LABEL_IGNORED;
  }
}

static int label_of(const ViewMask* mask, const int16_t* table) {
  return mask->number ? table[mask->number] : UNCLAIMED;
}

static bool paint_objects(const Painting* painting, const int16_t* table) {
  const Manifest* manifest = painting->load->manifest;
  const ViewData* data = &painting->load->view_data[painting->v];
  for (int m = 0; m < data->masks.count; m++) {
    const int label = label_of(&data->masks.items[m], table);
    if (label >= 0) paint(painting, data->masks.items[m].area, label);
  }
  for (int i = 0; i < manifest->objects.count; i++) {
    const ObjectSource* object = &manifest->objects.items[i];
    const char* path = object->masks[painting->v];
    if (path && !paint_file(painting, object->where, manifest->names.mask, path, i)) return false;
  }
  drop_fringes(painting);
  return true;
}

// The masks that no object claims.
static void sort_the_rest(const Painting* painting, const int16_t* table) {
  Loading* load = painting->load;
  const ViewData* data = &load->view_data[painting->v];
  View* view = painting->view;
  view->proposals = NEW(load->arena, Proposal, data->masks.count);
  for (int m = 0; m < data->masks.count; m++) {
    const ViewMask* mask = &data->masks.items[m];
    const int label = label_of(mask, table);
    const bool is_crowd = label == UNCLAIMED && mask->is_crowd;
    if (is_crowd) {
      import_warn(&load->options, load->manifest->views.items[painting->v].where,
                  "%s: \"%s\" is a crowd, so its pixels are ignored; if it is one object, set its "
                  "\"iscrowd\" to 0",
                  load->manifest->names.mask, mask->area.name);
    }
    if (is_crowd || label == LABEL_IGNORED) {
      paint(painting, mask->area, LABEL_IGNORED);
    } else if (label == UNCLAIMED && load->manifest->finds_objects) {
      view->proposals[view->proposal_count++] = mask->area;
    }
  }
}

bool silhouettes_paint(Loading* load, int v, const int16_t* table) {
  const ViewSource* source = &load->manifest->views.items[v];
  View* view = &load->frames->views[v];
  const Painting painting = {load, v, view,
                             NEW(load->scratch, size_t, load->manifest->objects.count)};
  for (size_t i = 0; i < view_pixels(view); i++)
    if (view->label[i] >= 0) painting.areas[view->label[i]]++;
  if (!paint_objects(&painting, table)) return false;
  sort_the_rest(&painting, table);
  if (load->manifest->finds_objects && load->view_data[v].masks.count && !view->proposal_count) {
    return FAIL_AT(
        load->error, source->where, "%s: each of its masks is under %s or %s; leave one or more",
        load->manifest->names.mask, load->manifest->names.ignore, load->manifest->names.background);
  }
  for (int i = 0; i < source->ignore_masks.count; i++) {
    if (!paint_file(&painting, source->where, load->manifest->names.ignore_mask,
                    source->ignore_masks.items[i], LABEL_IGNORED))
      return false;
  }
  return true;
}
