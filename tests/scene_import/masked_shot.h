// Importing a shot with a mask file, by flags or by a manifest, and comparing it with the truth.
#ifndef ATREST_TESTS_SCENE_IMPORT_MASKED_SHOT_H_
#define ATREST_TESTS_SCENE_IMPORT_MASKED_SHOT_H_

#include "pipeline/source.h"
#include "scene_import/shot.h"

/// The fields of its view in a manifest.
#define SHOT_VIEW "'depth': '000012.png', 'depth_unit': 0.001, 'intrinsics': 'K.txt'"

/// 160 by 120 pixels.
static inline Shot* masked_shot(void** state) {
  Shot* shot = shot_create(*state, 40);
  write_depth_png(shot, "000012.png", 0.001);
  write_text("K.txt", "200 201 79.5 60");
  return shot;
}

static inline bool import_flags(Shot* shot, const char* mask, const char* ignore) {
  const AtrestCapture files = {sizeof files,   "000012.png",     "K.txt",
                               .masks = &mask, .ignore = ignore, .mask_count = 1};
  return source_import(shot->box->arena, (Source){.capture = &files}, shot_options(shot),
                       &shot->seen, &shot->box->error);
}

/// With the objects "a" and "b", whose "mask_id" are given as JSON.
static inline bool import_listed(Shot* shot, const char* mask, const char* a, const char* b) {
  return shot_import(
      shot, arena_format(shot->box->arena,
                         "{'atrest': 1, 'views': [{" SHOT_VIEW ", 'mask': '%s'}], 'objects': "
                         "[{'name': 'a', 'mask_id': %s}, {'name': 'b', 'mask_id': %s}]}",
                         mask, a, b));
}

/// How many pixels do not have the object, or the one proposal, of their box.
static inline int wrong_pixels(const Shot* shot) {
  const View* view = shot->seen.views;
  int16_t* labels = COPY(shot->box->arena, int16_t, view->label, shot->pixels);
  int wrong = 0;
  for (int p = 0; p < view->proposal_count; p++) {
    for (int i = 0; i < view->proposals[p].count; i++) {
      wrong += labels[view->proposals[p].pixels[i]] != LABEL_BACKGROUND;
      labels[view->proposals[p].pixels[i]] = (int16_t)p;
    }
  }
  for (int i = 0; i < shot->pixels; i++) wrong += labels[i] != shot->labels[i] - 1;
  return wrong;
}

#endif  // ATREST_TESTS_SCENE_IMPORT_MASKED_SHOT_H_
