#include "scene_import/cameras/view_camera.h"

bool view_camera_choose(const Loading* load, ViewSource* source, const Image* depth) {
  Intrinsics* k = &source->intrinsics;
  return intrinsics_for_size(k, depth->width, depth->height) ||
         FAIL_AT(load->error, source->where,
                 "%s are for %dx%d images but the depth is %dx%d; give those of the "
                 "stream that the depth is aligned with",
                 load->manifest->names.intrinsics, k->width, k->height, depth->width,
                 depth->height);
}
