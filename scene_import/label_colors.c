#include "scene_import/label_colors.h"

#include <stdlib.h>

#include "scene_import/formats/color_labels.h"
#include "scene_import/limits.h"
#include "scene_import/view_files.h"

static int compare_colors(const void* a, const void* b) {
  const uint32_t first = color_rank(*(const uint32_t*)a), second = color_rank(*(const uint32_t*)b);
  return (first > second) - (first < second);
}

// Of all colour-coded views, in order, after an unused entry for the background.
static LabelColors all_colors(const Loading* load) {
  LIST(uint32_t) all = {0};
  PUSH(load->scratch, all, 0);
  for (int v = 0; v < load->frames->view_count; v++) {
    const LabelColors own = load->view_data[v].colors;
    for (int i = 1; own.are_numbered && i < own.count; i++) PUSH(load->scratch, all, own.rgb[i]);
  }
  qsort(all.items + 1, (size_t)all.count - 1, sizeof *all.items, compare_colors);
  LabelColors colors = {all.items, 1, true};
  for (int i = 1; i < all.count; i++)
    if (i == 1 || all.items[i] != colors.rgb[colors.count - 1])
      colors.rgb[colors.count++] = all.items[i];
  return colors;
}

bool label_colors_unify(Loading* load) {
  const LabelColors all = all_colors(load);
  if (all.count > MAX_MASK_ID + 1)
    return FAIL_AT(load->error, load->manifest->name, "the masks have over %d colours; give fewer",
                   MAX_MASK_ID);
  for (int v = 0; v < load->frames->view_count; v++) {
    ViewData* data = &load->view_data[v];
    if (!data->colors.are_numbered) continue;
    uint16_t* labels = NEW(load->scratch, uint16_t, data->colors.count);
    for (int own = 1, shared = 1; own < data->colors.count; own++) {
      while (all.rgb[shared] != data->colors.rgb[own]) shared++;
      labels[own] = (uint16_t)shared;
    }
    for (size_t i = 0; i < view_pixels(&load->frames->views[v]); i++)
      data->values[i] = labels[data->values[i]];
    data->colors = all;
  }
  return true;
}

IdSet label_colors_resolve(const Loading* load, int v, IdSet ids) {
  const LabelColors colors = load->view_data[v].colors;
  IdSet labels = {0};
  for (int r = 0; r < ids.count; r++) {
    const int first = ids.items[r].first;
    if (first < COLOR_ID) PUSH(load->scratch, labels, ids.items[r]);
    for (int i = 1; first >= COLOR_ID && i < colors.count; i++)
      if (colors.rgb[i] == (uint32_t)(first - COLOR_ID))
        PUSH(load->scratch, labels, (IdRange){i, i});
  }
  return labels;
}

const char* label_text(const Loading* load, int label) {
  for (int v = 0; v < load->frames->view_count; v++) {
    const LabelColors colors = load->view_data[v].colors;
    if (colors.are_numbered && label < colors.count)
      return arena_format(load->scratch, "%d (#%06x)", label, colors.rgb[label]);
  }
  return arena_format(load->scratch, "%d", label);
}
