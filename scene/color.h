// Colours, each in one vector register.
#ifndef ATREST_SCENE_COLOR_H_
#define ATREST_SCENE_COLOR_H_

#include <stdint.h>

#include "geometry/vec.h"

/// Red, green and blue from 0 to 1, and a fourth number that only fills the register.
typedef float Color __attribute__((vector_size(16)));
typedef int32_t ColorLevels __attribute__((vector_size(16)));

static inline Color color_from_vec(Vec3 rgb) {
  return (Color){(float)rgb.x, (float)rgb.y, (float)rgb.z, 0};
}

static inline Color color_from_bytes(const uint8_t* rgb) {
  return __builtin_convertvector((ColorLevels){rgb[0], rgb[1], rgb[2], 0}, Color) * (1.0F / 255);
}

/// Rounds each channel to the nearest level that a byte has. NaN becomes 0.
static inline void color_to_bytes(Color color, uint8_t* rgb) {
  const ColorLevels is_full = color >= 1, is_between = (color > 0) & ~is_full;
  const Color kept = (Color)((ColorLevels)color & is_between);
  const ColorLevels levels = __builtin_convertvector(255 * kept + 0.5F, ColorLevels) | is_full;
  for (int c = 0; c < 3; c++) rgb[c] = (uint8_t)levels[c];
}

#endif  // ATREST_SCENE_COLOR_H_
