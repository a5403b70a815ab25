// A PCD or PLY cloud, and the search for its camera.
#include "fuzz/target.h"
#include "scene_import/formats/cloud_file.h"

const size_t kMostMegabytes = 200;

void fuzz_read(Arena* arena, Bundle files) {
  CloudFile cloud;
  Camera camera;
  Error error = {0};
  if (!is_accepted(cloud_read(NULL, arena, files.items->path, &cloud, &error), &error) ||
      !cloud_camera(&cloud, &camera))
    return;
  expect(camera.fx > 0 && camera.fy > 0, "positive focal lengths");
  expect(isfinite(camera.fx + camera.fy + camera.cx + camera.cy + norm2(camera.pose.offset)),
         "a finite camera");
}
