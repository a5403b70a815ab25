#include "scene_import/cameras/search.h"

#include <string.h>

#include "scene_import/cameras/camera_fields.h"
#include "scene_import/formats/text.h"
#include "scene_import/limits.h"

typedef struct {
  Fields file;
  Arena* scratch;
  Cameras* cameras;
} Search;

static bool is_full(const Search* search) {
  return search->cameras->count > MAX_CAMERAS;
}

static const char* name_within(Arena* arena, const char* outer, const char* inner) {
  return arena_format(arena, "%.100s%s%.60s", outer, *outer && *inner ? "." : "", inner);
}

static void add_camera(Search* search, const CameraFields* fields, const char* name) {
  Arena* arena = search->file.arena;
  const CameraValue *fx = fields->of[QUANTITY_FX], *width = fields->of[QUANTITY_WIDTH];
  // RealSense's table of resolutions has rows that are not in use.
  if (strstr(name, "rectified.") && fx && width && fx->numbers[0] * width->numbers[0] == 0) return;
  Error error = {0};
  Fields place = {NULL, search->file.where, search->scratch, search->file.options, &error};
  if (*name) place.where = arena_format(place.arena, "%s: \"%s\"", place.where, name);
  Intrinsics k = {.name = arena_format(arena, "%s", name)};
  if (!camera_from_fields(place, fields, &k)) k.fault = arena_format(arena, "%s", error.message);
  PUSH(arena, *search->cameras, k);
}

// ---- An object's own fields

// `first` is the least quantity that is taken.
static void index_object(Arena* arena, const json_t* object, Quantity first, CameraFields* fields) {
  const char* key = NULL;
  json_t* json = NULL;
  json_object_foreach((json_t*)object, key, json) {
    const Arena mark = *arena;
    const CameraValue value = camera_value(arena, key, json);
    arena_rewind(arena, mark);
    if (value.quantity >= first) camera_fields_add(fields, COPY(arena, CameraValue, &value, 1));
  }
}

// What an object lacks, it takes from `other`. A lens is taken whole or not at all.
static void fill_from(const CameraFields* other, CameraFields* fields) {
  bool has_lens = false;
  for (int q = QUANTITY_COEFFICIENTS; q < QUANTITIES; q++) has_lens |= fields->of[q] != NULL;
  for (int q = QUANTITY_WIDTH; q < (has_lens ? QUANTITY_COEFFICIENTS : QUANTITIES); q++)
    if (!fields->of[q]) fields->of[q] = other->of[q];
  if (!has_lens) fields->rival = other->rival;
}

// As in {"fx": 615, ..., "lens": {"k1": -0.3}, "image": {"width": 640, "height": 480}}.
static void take_from_children(Arena* arena, const json_t* object, CameraFields* fields) {
  const char* key = NULL;
  json_t* json = NULL;
  json_object_foreach((json_t*)object, key, json) {
    if (!json_is_object(json)) continue;
    CameraFields child = {0};
    index_object(arena, json, QUANTITY_FX, &child);
    if (fields_hold_camera(&child)) continue;
    const Quantity named = quantity_named(arena, key);
    const bool is_image = named == QUANTITY_SIZE || !strcmp(plain_key(arena, key), "image"),
               is_lens = named == QUANTITY_COEFFICIENTS || strstr(plain_key(arena, key), "lens") ||
                         child.of[QUANTITY_K1] || child.of[QUANTITY_LENS_MODEL];
    for (int q = 0; q < QUANTITIES; q++)
      if (q < QUANTITY_LENS_MODEL ? !is_image : !is_lens) child.of[q] = NULL;
    if (!child.of[QUANTITY_LENS_MODEL]) child.of[QUANTITY_LENS_MODEL] = child.of[QUANTITY_MODEL];
    fill_from(&child, fields);
  }
}

// ---- Several cameras in one flat object

static bool names_stream(Bytes word) {
  static const char* const kWords[] = {"depth", "color", "colour", "rgb", "ir", "left", "right",
                                       "d",     "l",     "r",      "1",   "2",  "cam",  "camera"};
  for (size_t i = 0; i < sizeof kWords / sizeof *kWords; i++)
    if (is_word(word, kWords[i])) return true;
  return false;
}

// Parts a key such as rectified.2.fx, color_fx, K_left, distCoeffsL or M1 into its camera and the
// rest. The camera is empty if the key names none.
static Bytes split_key(Arena* arena, const CameraValue* value, Bytes* rest) {
  *rest = bytes_of(value->key);
  const char *key = value->key, *end = key + rest->size, *dot = strrchr(key, '.');
  if (dot && dot > key) {
    const Bytes camera = take(rest, (size_t)(dot - key));
    take(rest, 1);
    return camera;
  }
  const bool is_lens =
      value->quantity >= QUANTITY_COEFFICIENTS && value->quantity < QUANTITY_FOREIGN;
  if ((value->quantity && !is_lens && !strchr(key, ' ')) || rest->size < 2) return bytes_of("");
  const size_t head = strcspn(key, "_- ");
  const char* tail = end - 1;
  while (tail > key && is_among(*tail, "abcdefghijklmnopqrstuvwxyz") && !is_among(tail[-1], "_- "))
    tail--;
  const Bytes ways[][2] = {{{key, head}, {key + head, rest->size - head}},
                           {bytes_of(tail), {key, (size_t)(tail - key)}}};
  for (int i = 0; i < 2; i++) {
    if (!names_stream(ways[i][0]) || !quantity_named(arena, bytes_text(arena, ways[i][1])))
      continue;
    *rest = ways[i][1];
    return ways[i][0];
  }
  return bytes_of("");
}

static void set_member(json_t* object, const char* key, json_t* value) {
  if (json_object_set_new_nocheck(object, key, value)) out_of_memory();
}

// An object of objects, each with one camera's fields. The one under "" has all other fields.
static json_t* group_by_camera(Arena* arena, const json_t* object) {
  json_t *groups = json_owned(arena, json_object()), *json = NULL;
  const char* key = NULL;
  json_object_foreach((json_t*)object, key, json) {
    const Arena mark = *arena;
    const CameraValue value = camera_value(arena, key, json);
    Bytes rest;
    const char* camera = bytes_text(arena, split_key(arena, &value, &rest));
    if (!json_object_get(groups, camera)) set_member(groups, camera, json_object());
    take_span(&rest, *camera ? "_- " : "");
    set_member(json_object_get(groups, camera), bytes_text(arena, rest), json_incref(json));
    arena_rewind(arena, mark);
  }
  return groups;
}

// ---- The tree

static void search_value(Search* search, const char* key, const json_t* json,
                         const CameraFields* outer, const char* name);

// `done` is a member that has been searched already.
static void search_members(Search* search, const json_t* object, const json_t* done,
                           const CameraFields* outer, const char* name) {
  const char* key = NULL;
  json_t* json = NULL;
  json_object_foreach((json_t*)object, key, json) {
    if (json == done) continue;
    const Arena mark = *search->scratch;
    search_value(search, key, json, outer, name_within(search->scratch, name, key));
    arena_rewind(search->scratch, mark);
  }
}

static CameraFields fields_of(Arena* arena, const json_t* object, const CameraFields* outer) {
  CameraFields fields = {0};
  index_object(arena, object, QUANTITY_NAME, &fields);
  take_from_children(arena, object, &fields);
  fill_from(outer, &fields);
  return fields;
}

// An object that is a camera is searched no further, and neither is one whose "intrinsics" are.
static void search_object(Search* search, const json_t* object, const CameraFields* outer,
                          const char* name, bool may_group) {
  Arena* arena = search->scratch;
  CameraFields fields = fields_of(arena, object, outer);
  const CameraValue* title = fields.of[QUANTITY_NAME];
  if (title && json_is_string(title->json) && name[strspn(name, DIGITS)] == '\0')
    name = name_within(arena, "", json_string_value(title->json));
  const int before = search->cameras->count;
  const json_t* inner = json_object_get(object, "intrinsic");
  if (!inner) inner = json_object_get(object, "intrinsics");
  if (!json_is_object(inner) || json_object_get(inner, "data")) inner = NULL;
  if (inner) search_object(search, inner, &fields, name, true);
  if (search->cameras->count > before) return;
  json_t* groups = may_group ? group_by_camera(arena, object) : NULL;
  const json_t* ungrouped = groups ? json_object_get(groups, "") : object;
  if (groups && fields_hold_camera(&fields)) {
    // "Color fx" counts as "fx" only if no other camera has one.
    CameraFields own = {0};
    index_object(arena, ungrouped, QUANTITY_FX, &own);
    if (fields_hold_camera(&own) || json_object_size(groups) == 1 + (size_t)(ungrouped != NULL))
      groups = NULL;
  }
  if (!groups && fields_hold_camera(&fields)) {
    add_camera(search, &fields, name);
    return;
  }
  fields = fields_of(arena, ungrouped, outer);
  search_members(search, ungrouped, inner, &fields, name);
  const char* key = NULL;
  json_t* group = NULL;
  json_object_foreach(groups, key, group) {
    if (*key && !is_full(search))
      search_object(search, group, &fields, name_within(arena, name, key), false);
  }
}

static void search_value(Search* search, const char* key, const json_t* json,
                         const CameraFields* outer, const char* name) {
  if (is_full(search) || json_is_number(json)) return;
  Arena* arena = search->scratch;
  const CameraValue value = camera_value(arena, key, json);
  if (value_is_camera_matrix(&value)) {
    CameraFields fields = {.of[QUANTITY_MATRIX] = &value};
    if (json_is_object(json)) index_object(arena, json, QUANTITY_WIDTH, &fields);
    fill_from(outer, &fields);
    add_camera(search, &fields, name);
    return;
  }
  if (json_is_object(json)) search_object(search, json, outer, name, true);
  for (size_t i = 0; i < json_array_size(json); i++) {
    const Arena mark = *arena;
    const char* index = json_array_size(json) > 1 ? arena_format(arena, "%zu", i) : "";
    search_value(search, UNNAMED_KEY, json_array_get(json, i), outer,
                 name_within(arena, name, index));
    arena_rewind(arena, mark);
  }
}

bool cameras_find(Fields file, Cameras* cameras) {
  Search search = {file, arena_child(file.arena), cameras};
  *cameras = (Cameras){0};
  kinect_cameras(file, cameras);
  if (!cameras->count) search_value(&search, UNNAMED_KEY, file.json, &(CameraFields){0}, "");
  if (!cameras->count && !json_is_object(file.json) &&
      !json_is_object(json_array_get(file.json, 0))) {
    // Four numbers, or else wrong ones, for which this gives the message.
    const CameraValue value = camera_value(search.scratch, UNNAMED_KEY, file.json);
    add_camera(&search, &(CameraFields){.of[QUANTITY_MATRIX] = &value}, "");
  }
  arena_release(search.scratch);
  return !is_full(&search) ||
         FIELDS_FAIL(file, "holds over %d cameras; save the one of this view alone", MAX_CAMERAS);
}
