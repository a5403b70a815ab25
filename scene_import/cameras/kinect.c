// The factory calibration of an Azure Kinect. Its numbers are shares of the whole sensor, from the
// corner of the first pixel, and each mode bins the sensor and crops it.
#include <string.h>

#include "scene_import/cameras/camera_fields.h"
#include "scene_import/cameras/lens_fields.h"
#include "scene_import/cameras/search.h"
#include "scene_import/formats/json_file.h"

// The order of its "ModelParameters".
enum { CX, CY, FX, FY, K1, K2, K3, K4, K5, K6, CODX, CODY, P2, P1, PARAMETERS };

typedef struct {
  const char *purpose, *name;
  int width, height, binned_width, binned_height, left, top;
} Mode;

#define DEPTH "CALIBRATION_CameraPurposeDepth", "depth"
#define COLOR "CALIBRATION_CameraPurposePhotoVideo", "color"

static const Mode kModes[] = {
    {DEPTH, 320, 288, 512, 512, 96, 90},     {DEPTH, 640, 576, 1024, 1024, 192, 180},
    {DEPTH, 512, 512, 512, 512, 0, 0},       {DEPTH, 1024, 1024, 1024, 1024, 0, 0},
    {COLOR, 1280, 720, 1280, 960, 0, 120},   {COLOR, 1920, 1080, 1920, 1440, 0, 180},
    {COLOR, 2560, 1440, 2560, 1920, 0, 240}, {COLOR, 3840, 2160, 3840, 2880, 0, 360},
    {COLOR, 2048, 1536, 2048, 1536, 0, 0},   {COLOR, 4096, 3072, 4096, 3072, 0, 0}};

static const char* text_in(const json_t* object, const char* key) {
  const char* text = json_string_value(json_object_get(object, key));
  return text ? text : "";
}

static bool read_mode(Fields file, const json_t* intrinsics, Mode mode, Intrinsics* k) {
  double p[PARAMETERS] = {0};
  if (json_flatten(json_object_get(intrinsics, "ModelParameters"), p, PARAMETERS) != PARAMETERS)
    return FIELDS_FAIL(file, "\"ModelParameters\" is not %d numbers; save it again", PARAMETERS);
  k->fx = p[FX] * mode.binned_width;
  k->fy = p[FY] * mode.binned_height;
  k->cx = p[CX] * mode.binned_width - mode.left - 0.5;
  k->cy = p[CY] * mode.binned_height - mode.top - 0.5;
  const double lens[] = {p[K1], p[K2], p[P1], p[P2], p[K3], p[K4], p[K5], p[K6]};
  return camera_check(file, k) &&
         lens_from_list(file, text_in(intrinsics, "ModelType"), lens, 8, &k->lens);
}

void kinect_cameras(Fields file, Cameras* cameras) {
  const json_t* list =
      json_object_get(json_object_get(file.json, "CalibrationInformation"), "Cameras");
  Error error = {0};
  file.error = &error;
  for (const Mode* mode = kModes; mode < kModes + sizeof kModes / sizeof *kModes; mode++) {
    for (size_t i = 0; i < json_array_size(list); i++) {
      const json_t* camera = json_array_get(list, i);
      if (strcmp(text_in(camera, "Purpose"), mode->purpose) != 0) continue;
      Intrinsics k = {
          .has_numbers = true, .width = mode->width, .height = mode->height, .name = mode->name};
      if (!read_mode(file, json_object_get(camera, "Intrinsics"), *mode, &k))
        k.fault = arena_format(file.arena, "%s", error.message);
      PUSH(file.arena, *cameras, k);
      break;
    }
  }
}
