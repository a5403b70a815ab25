#include "scene_import/labels.h"

#include "scene_import/checks/masks.h"
#include "scene_import/label_colors.h"
#include "scene_import/limits.h"
#include "scene_import/silhouettes.h"
#include "scene_import/view_files.h"

static bool require_values(Loading* load, int v) {
  const ViewSource* source = &load->manifest->views.items[v];
  if (load->view_data[v].values || load->view_data[v].masks.count) return true;
  if (source->cloud) {
    return FAIL_AT(load->error, source->where,
                   "%s has no field \"label\"; segment it, and save a label per point",
                   source->cloud);
  }
  return FAIL_AT(load->error, source->where, "%s is missing; give the path of a label image",
                 load->manifest->names.mask);
}

// Starts the table from raw values to labels with the view's background and ignored values.
static void start_table(const Loading* load, int v, int16_t* table) {
  const ViewSource* source = &load->manifest->views.items[v];
  for (int id = 0; id < ID_COUNT; id++) table[id] = id ? UNCLAIMED : LABEL_BACKGROUND;
  const IdSet sets[] = {label_colors_resolve(load, v, source->background),
                        label_colors_resolve(load, v, source->ignore)};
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
    start_table(load, v, table);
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
  const IdSet ids = label_colors_resolve(load, v, source->ids[v]);
  if (source->ids[v].count && !require_values(load, v)) return false;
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

// The values that occur in any view, and those among them that nothing claims.
typedef struct {
  bool seen[ID_COUNT], unclaimed[ID_COUNT];
  int16_t table[ID_COUNT];
} Values;

static bool label_view(Loading* load, int v, Values* values) {
  const Manifest* manifest = load->manifest;
  const ViewData* data = &load->view_data[v];
  View* view = &load->frames->views[v];
  start_table(load, v, values->table);
  view->is_unlabelled = !data->values && (manifest->finds_objects || !data->masks.count);
  for (int i = 0; i < manifest->objects.count; i++) {
    if (!claim(load, v, i, values->table)) return false;
    view->is_unlabelled &= !manifest->objects.items[i].masks[v];
  }
  view->label = NEW(load->arena, int16_t, view_pixels(view));
  for (size_t i = 0; i < view_pixels(view); i++) {
    uint16_t value = data->values ? data->values[i] : 0;
    int16_t label = values->table[value];
    values->seen[value] = true;
    values->unclaimed[value] |= label == UNCLAIMED;
    view->label[i] = (int16_t)(label == UNCLAIMED ? LABEL_BACKGROUND : label);
  }
  for (int m = 0; m < data->masks.count; m++) {
    const ViewMask* mask = &data->masks.items[m];
    values->seen[mask->number] = true;
    values->unclaimed[mask->number] |= values->table[mask->number] == UNCLAIMED && !mask->is_crowd;
  }
  return silhouettes_paint(load, v, values->table);
}

// Whether an object claims a colour by its number, which the user may have guessed.
static bool counts_colors(const Loading* load) {
  for (int i = 0; i < load->manifest->objects.count; i++) {
    for (int v = 0; v < load->frames->view_count; v++) {
      const IdSet ids = load->manifest->objects.items[i].ids[v];
      if (load->view_data[v].colors.are_numbered && ids.count && ids.items[0].first < COLOR_ID)
        return true;
    }
  }
  return false;
}

bool labels_assign(Loading* load) {
  const Manifest* manifest = load->manifest;
  if (!label_colors_unify(load) || (manifest->finds_objects && !find_objects(load))) return false;
  Values* values = NEW(load->scratch, Values, 1);
  for (int v = 0; v < load->frames->view_count; v++)
    if (!label_view(load, v, values)) return false;
  if (!masks_check(load, values->seen)) return false;
  if (manifest->finds_objects) return true;
  const char* unclaimed = list_ids(load, values->unclaimed);
  if (unclaimed) {
    import_warn(&load->options, manifest->name,
                "no object has the \"mask_id\" %s; taken as background", unclaimed);
  }
  if (manifest->objects.count > 1 && counts_colors(load)) {
    import_warn(&load->options, manifest->name,
                "the mask's colours are numbered %s; to be sure of the order, give each object its "
                "colour, as in \"mask_id\": \"#ff0000\"",
                list_ids(load, values->seen));
  }
  return true;
}
