#include "scene_import/labels.h"

#include "scene_import/checks/masks.h"
#include "scene_import/limits.h"
#include "scene_import/view_files.h"

// In a table from values to labels: a value that the manifest does not mention.
enum { UNCLAIMED = -3 };

static bool require_values(Loading* load, int v) {
  const ViewSource* source = &load->manifest->views.items[v];
  if (load->view_data[v].values) return true;
  if (source->cloud) {
    return FAIL_AT(load->error, source->where,
                   "%s has no field \"label\"; segment it, and save a label per point",
                   source->cloud);
  }
  return FAIL_AT(load->error, source->where, "%s is missing; give the path of a label image",
                 load->manifest->names.mask);
}

// Starts the table from raw values to labels with the view's background and ignored values.
static void start_table(const ViewSource* source, int16_t* table) {
  for (int id = 0; id < ID_COUNT; id++) table[id] = id ? UNCLAIMED : LABEL_BACKGROUND;
  const IdSet sets[] = {source->background, source->ignore};
  for (int s = 0; s < 2; s++) {
    for (int r = 0; r < sets[s].count; r++) {
      for (int id = sets[s].items[r].first; id <= sets[s].items[r].last; id++)
        table[id] = s ? LABEL_IGNORED : LABEL_BACKGROUND;
    }
  }
}

// ---- Objects that the manifest does not list

// Returns the last view that has a label image, or -1.
static int mark_groups(Loading* load, int group_size, bool* is_object) {
  int labelled = -1;
  int16_t* table = NEW(load->scratch, int16_t, ID_COUNT);
  for (int v = 0; v < load->frames->view_count; v++) {
    if (!load->view_data[v].values) continue;
    labelled = v;
    start_table(&load->manifest->views.items[v], table);
    for (size_t i = 0; i < view_pixels(&load->frames->views[v]); i++) {
      uint16_t value = load->view_data[v].values[i];
      if (table[value] == UNCLAIMED) is_object[value / group_size] = true;
    }
  }
  return labelled;
}

static void add_group(Loading* load, int first, int group_size) {
  Manifest* manifest = load->manifest;
  Arena* arena = manifest->arena;
  ObjectSource* object = manifest_add_object(manifest, arena_format(arena, "object_%d", first));
  object->where = place_within(arena, manifest->name, arena_format(arena, "\"%s\"", object->name));
  IdSet ids = {0};
  PUSH(arena, ids, (IdRange){first, imin(first + group_size, ID_COUNT) - 1});
  for (int v = 0; v < manifest->views.count; v++)
    if (load->view_data[v].values) object->ids[v] = ids;
}

static bool find_objects(Loading* load) {
  bool* is_object = NEW(load->scratch, bool, ID_COUNT);
  const int group_size = (int)value_or(load->manifest->group_labels, 1);
  const int labelled = mark_groups(load, group_size, is_object);
  if (labelled < 0) return true;  // perception finds them
  int count = 0;
  for (int group = 1; group < ID_COUNT; group++) count += is_object[group];
  if (count == 0 || count > MAX_OBJECTS) {
    return FAIL_AT(load->error, load->manifest->views.items[labelled].where,
                   "%s shows %d objects; give from 1 to %d, each with a label of its own above 0",
                   values_path(&load->manifest->views.items[labelled]), count, MAX_OBJECTS);
  }
  for (int group = 1; group < ID_COUNT; group++)
    if (is_object[group]) add_group(load, group * group_size, group_size);
  return true;
}

// ---- One view

// Enters an object's values in the table. Fails if one of them already has another meaning.
static bool claim(Loading* load, int v, int object, int16_t* table) {
  const ObjectSource* source = &load->manifest->objects.items[object];
  IdSet ids = source->ids[v];
  if (ids.count && !require_values(load, v)) return false;
  for (int r = 0; r < ids.count; r++) {
    for (int id = ids.items[r].first; id <= ids.items[r].last; id++) {
      if (table[id] == UNCLAIMED) table[id] = (int16_t)object;
      if (table[id] == object || load->manifest->finds_objects) continue;
      const char* other = table[id] >= 0 ? load->manifest->objects.items[table[id]].name
                          : table[id] == LABEL_IGNORED ? "ignore"
                                                       : "background";
      return FAIL_AT(load->error, source->where,
                     "\"mask_id\" %d repeats that of \"%s\"; give each its own value in the mask",
                     id, other);
    }
  }
  return true;
}

// Gives `label` to the pixels of a silhouette. Where two overlap, the smaller one wins, because a
// segmenter's mask of a bowl often covers what lies in it. `areas` holds each object's count of
// pixels so far.
static bool paint(Loading* load, int v, const char* where, const char* field, ImageSource source,
                  int label, size_t* areas) {
  View* view = &load->frames->views[v];
  Arena* arena = arena_child(load->scratch);
  Image image;
  if (!view_image_read(load, v, where, field, source, IMAGE_SILHOUETTE, arena, &image))
    return false;
  size_t area = 0;
  for (size_t i = 0; i < view_pixels(view); i++) area += image.values[i];
  for (size_t i = 0; i < view_pixels(view); i++) {
    int held = view->label[i];
    bool wins =
        label == LABEL_IGNORED || held == LABEL_BACKGROUND || (held >= 0 && areas[held] > area);
    if (image.values[i] && wins) view->label[i] = (int16_t)label;
  }
  if (label >= 0) areas[label] += area;
  arena_release(arena);
  return true;
}

// The values that occur in any view, and those among them that nothing claims.
typedef struct {
  bool seen[ID_COUNT], unclaimed[ID_COUNT];
  int16_t table[ID_COUNT];
} Values;

static bool label_view(Loading* load, int v, Values* values) {
  const Manifest* manifest = load->manifest;
  const ViewSource* source = &manifest->views.items[v];
  View* view = &load->frames->views[v];
  int count = load->manifest->objects.count;
  start_table(source, values->table);
  for (int i = 0; i < count; i++)
    if (!claim(load, v, i, values->table)) return false;
  size_t* areas = NEW(load->scratch, size_t, count);
  view->label = NEW(load->arena, int16_t, view_pixels(view));
  for (size_t i = 0; i < view_pixels(view); i++) {
    uint16_t value = load->view_data[v].values ? load->view_data[v].values[i] : 0;
    int16_t label = values->table[value];
    values->seen[value] = true;
    values->unclaimed[value] |= label == UNCLAIMED;
    view->label[i] = (int16_t)(label == UNCLAIMED ? LABEL_BACKGROUND : label);
    if (label >= 0) areas[label]++;
  }
  view->is_unlabelled = !load->view_data[v].values;
  for (int i = 0; i < count; i++) {
    const ObjectSource* object = &manifest->objects.items[i];
    view->is_unlabelled &= !object->masks[v];
    ImageSource mask = {.path = object->masks[v]};
    if (mask.path && !paint(load, v, object->where, manifest->names.mask, mask, i, areas))
      return false;
  }
  for (int i = 0; i < source->ignore_masks.count; i++) {
    ImageSource mask = {.path = source->ignore_masks.items[i]};
    if (!paint(load, v, source->where, manifest->names.ignore_mask, mask, LABEL_IGNORED, areas))
      return false;
  }
  return true;
}

bool labels_assign(Loading* load) {
  if (load->manifest->finds_objects && !find_objects(load)) return false;
  Values* values = NEW(load->scratch, Values, 1);
  for (int v = 0; v < load->frames->view_count; v++)
    if (!label_view(load, v, values)) return false;
  if (!masks_check(load, values->seen)) return false;
  const char* unclaimed = list_ids(load->scratch, values->unclaimed);
  if (unclaimed && !load->manifest->finds_objects) {
    import_warn(&load->options, load->manifest->name,
                "no object has the \"mask_id\" %s; taken as background", unclaimed);
  }
  return true;
}
