#include "scene_import/cameras/view_camera.h"

#include <string.h>

#include "core/text.h"
#include "scene_import/cameras/quantities.h"
#include "scene_import/formats/text.h"

// How many cameras or sizes a message lists.
enum { LISTED = 12 };
// Two cameras are one if their numbers agree to this share of the focal length, and their
// coefficients to this much.
static const double kSameCamera = 2e-3;
// Floats whose mean is above this are no metres.
static const double kMostMetres = 20;

typedef LIST(Intrinsics) Choices;

typedef struct {
  const Loading* load;
  const ViewSource* source;
  const FieldNames* names;
} Chooser;

// Their distinct names, or sizes.
static const char* list_of(Arena* arena, Choices choices, bool lists_sizes) {
  Text list = {.arena = arena};
  text_add(&list, "");
  for (int i = 0, count = 0; i < choices.count && count <= LISTED; i++) {
    const Intrinsics* k = &choices.items[i];
    const char* item = lists_sizes ? arena_format(arena, "%dx%d", k->width, k->height)
                                   : arena_format(arena, "\"%s\"", k->name ? k->name : "");
    if (!strstr(list.data, item))
      text_format(&list, "%s%s", list.size ? ", " : "", count++ < LISTED ? item : "...");
  }
  return list.data;
}

// Those with that name, or else with it as a part of theirs.
static bool keep_named(Chooser c, Choices* choices) {
  Arena* arena = c.load->scratch;
  const char* wanted = plain_key(arena, c.source->camera);
  Choices whole = {0}, partly = {0};
  for (int i = 0; i < choices->count; i++) {
    const char* name = choices->items[i].name ? choices->items[i].name : "";
    if (is_word(bytes_of(name), c.source->camera)) PUSH(arena, whole, choices->items[i]);
    if (*wanted && strstr(plain_key(arena, name), wanted)) PUSH(arena, partly, choices->items[i]);
  }
  if (whole.count || partly.count) {
    *choices = whole.count ? whole : partly;
    return true;
  }
  if (choices->count == 1) {
    return FAIL_AT(c.load->error, c.source->where, "%s hold one camera; remove %s",
                   c.names->intrinsics, c.names->camera);
  }
  return FAIL_AT(c.load->error, c.source->where, "%s is \"%.60s\"; give one of %s", c.names->camera,
                 c.source->camera, list_of(arena, *choices, false));
}

// Those that state the depth's size or none, or else those that can be scaled to it.
static bool keep_sized(Chooser c, const Image* depth, Choices* choices) {
  Arena* arena = c.load->scratch;
  Choices exact = {0}, fitting = {0};
  for (int i = 0; i < choices->count; i++) {
    Intrinsics k = choices->items[i];
    if (k.width == depth->width && k.height == depth->height) PUSH(arena, exact, k);
    if (intrinsics_for_size(&k, depth->width, depth->height)) PUSH(arena, fitting, k);
  }
  if (!fitting.count) {
    return FAIL_AT(c.load->error, c.source->where,
                   "%s are for %s images but the depth is %dx%d; give those of the stream that the "
                   "depth is aligned with",
                   c.names->intrinsics, list_of(arena, *choices, true), depth->width,
                   depth->height);
  }
  *choices = exact.count ? exact : fitting;
  return true;
}

static bool is_same_camera(const Intrinsics* a, const Intrinsics* b) {
  const double apart = greater(greater(fabs(a->fx - b->fx), fabs(a->fy - b->fy)),
                               greater(fabs(a->cx - b->cx), fabs(a->cy - b->cy)));
  bool is_same = !a->fault && !b->fault && apart <= kSameCamera * a->fx &&
                 a->lens.model == b->lens.model && a->depth_unit == b->depth_unit;
  for (int i = 0; i < LENS_COEFFICIENTS; i++)
    is_same &= fabs(a->lens.coefficients[i] - b->lens.coefficients[i]) <= kSameCamera;
  return is_same;
}

static bool check_one_is_left(Chooser c, Choices choices) {
  for (int i = 1; i < choices.count; i++) {
    if (is_same_camera(choices.items, &choices.items[i])) continue;
    const char* names = list_of(c.load->scratch, choices, false);
    if (!strstr(names, "\", ")) {
      return FAIL_AT(c.load->error, c.source->where,
                     "%s hold several cameras that fit the depth, and their names are the same; "
                     "save the one that the depth is aligned with alone",
                     c.names->intrinsics);
    }
    return FAIL_AT(c.load->error, c.source->where,
                   "%s hold several cameras that fit the depth: %s; set %s to the one that the "
                   "depth is aligned with",
                   c.names->intrinsics, names, c.names->camera);
  }
  return !choices.items->fault || FAIL(c.load->error, ERROR_INPUT, "%s", choices.items->fault);
}

// Depth that comes with colour is mostly aligned with it, and then has the colour's camera.
static void doubt_depth_stream(Chooser c, const Intrinsics* k) {
  if (!c.source->color.path || c.source->camera || k->choice_count < 2) return;
  const char* name = plain_key(c.load->scratch, k->name);
  if (!strstr(name, "depth") && !strstr(name, "rectified")) return;
  import_warn(&c.load->options, c.source->where,
              "%s: \"%s\" is taken, which is the depth stream's camera; if the depth is aligned "
              "with the colour, give the colour stream's, and if not, set %s %s%s%s",
              c.names->intrinsics, k->name, c.names->set_camera, c.names->quote, k->name,
              c.names->quote);
}

// People convert depth to metres, and keep the camera's scale in its file all the same.
static bool may_be_metres(const Image* depth) {
  double sum = 0, count = 0;
  for (size_t i = 0; depth->is_float && i < (size_t)depth->width * (size_t)depth->height; i++) {
    sum += depth->depth[i];
    count += depth->depth[i] > 0;
  }
  return depth->is_float && sum <= kMostMetres * count;
}

bool view_camera_choose(const Loading* load, ViewSource* source, const Image* depth) {
  const Chooser c = {load, source, &load->manifest->names};
  const Intrinsics given = source->intrinsics;
  Choices choices = {0};
  for (int i = 0; i < imax(1, given.choice_count); i++)
    PUSH(load->scratch, choices, given.choice_count > 1 ? given.choices[i] : given);
  if ((source->camera && !keep_named(c, &choices)) || !keep_sized(c, depth, &choices) ||
      !check_one_is_left(c, choices))
    return false;
  Intrinsics* k = &source->intrinsics;
  *k = *choices.items;
  k->path = given.path;
  k->choices = given.choices;
  k->choice_count = given.choice_count;
  doubt_depth_stream(c, k);
  if (!source->depth_unit && (k->has_unit_of_floats || !may_be_metres(depth)))
    source->depth_unit = manifest_number(load->manifest, k->depth_unit);
  return true;
}
