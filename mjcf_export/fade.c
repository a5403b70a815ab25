#include "mjcf_export/fade.h"

Fade fade_find(Arena* arena, const Atlas* atlas, const PixelSamples* samples, Seams seams,
               int reach) {
  uint8_t* steps = NEW(arena, uint8_t, atlas->texel_count);
  int *across = NEW_UNSET(arena, int, atlas->texel_count),
      *queue = NEW_UNSET(arena, int, atlas->texel_count);
  Fade fade = {atlas, steps, NEW_UNSET(arena, int, atlas->texel_count), across, queue, 0};
  for (int i = 0; i < atlas->texel_count; i++) {
    across[i] = i;
    fade.cells[i] = atlas->texels[i].y * atlas->width + atlas->texels[i].x;
  }
  for (int s = 0; s < seams.count; s++) {
    const Tap* sides = seams.items[s].sides;
    for (int k = 0; k < 8; k++)
      across[tap_texel(&sides[k / 4], k % 4)] = tap_texel(&sides[1 - k / 4], k % 4);
  }
  for (int s = 0; s < samples->count; s++)
    for (int k = 0; k < 4; k++) steps[tap_texel(&samples->items[s].tap, k)] = 1;
  int end = 0;
  for (int i = 0; i < atlas->texel_count; i++)
    if (steps[i]) queue[end++] = i;
  for (int next = 0; next < end && steps[queue[next]] <= reach; next++) {
    int around[5] = {[4] = across[queue[next]]};
    fade_neighbors(&fade, queue[next], around);
    for (int side = 0; side < 5; side++) {
      if (steps[around[side]]) continue;
      steps[around[side]] = steps[queue[next]] + 1;
      queue[end++] = around[side];
      if (side == 4) across[around[side]] = queue[next];  // so that it finds the way back
    }
  }
  fade.count = end;
  return fade;
}

// The texels of the 3×3 cells around one that are `stride` apart. It stands in for a free cell.
static inline void find_around(const Fade* fade, int texel, int stride, int around[9]) {
  const Atlas* atlas = fade->atlas;
  const int* cell = &atlas->grid[fade->cells[texel]];
  for (int k = 0; k < 9; k++) {
    const int found = cell[stride * ((k / 3 - 1) * atlas->width + k % 3 - 1)];
    around[k] = found < 0 ? texel : found;
  }
}

// The mean change of the texels around one, and across its seam, that have fewer steps.
static Color change_further_in(const Fade* fade, const Color* change, int texel) {
  int around[9];
  find_around(fade, texel, 1, around);
  around[4] = fade->across[texel];
  Color sum = {0};
  for (int k = 0; k < 9; k++) {
    const bool is_in = (uint8_t)(fade->steps[around[k]] - 1) < fade->steps[texel] - 1;
    sum += (float)is_in * (change[around[k]] + kUnitWeight);
  }
  return without_weight(sum / sum[WEIGHT]);
}

// Its taps are as far apart as they can be without leaving the atlas.
static void blur_fade(const Fade* fade, Color* change) {
  for (int texel = 0; texel < fade->atlas->texel_count; texel++) {
    if (fade->steps[texel] < 2) continue;
    int around[9];
    find_around(fade, texel, ATLAS_GUTTER, around);
    Color sum = {0};
    for (int k = 8; k >= 0; k--) sum += change[around[k]];
    change[texel] = sum * (1.0F / 9);
  }
}

// Each step takes a share of the change further in. That draws the edge of what was seen out in
// streaks, so it is then blurred.
void fade_spread(const Fade* fade, const Color* errors, Color* change) {
  for (const int* next = fade->outward; next < fade->outward + fade->count; next++) {
    const int steps = fade->steps[*next];
    if (steps > 1) {
      const float share = 1 - 1 / (float)(FADE_END + 3 - steps);
      change[*next] = share * share * change_further_in(fade, change, *next);
    } else if (errors[*next][WEIGHT] > 0) {
      change[*next] = without_weight(errors[*next] / errors[*next][WEIGHT]);
    }
  }
  blur_fade(fade, change);
}
