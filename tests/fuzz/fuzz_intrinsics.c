// The small texts: intrinsics in JSON, YAML, XML, NPY or plain numbers, and lists of labels.
#include <math.h>

#include "fuzz/target.h"
#include "scene_import/formats/intrinsics.h"
#include "scene_import/formats/text.h"
#include "scene_import/limits.h"
#include "scene_import/manifest/ids.h"

// A matrix in an NPY file is read as an image.
const size_t kMostMegabytes = 32 * MAX_MEGAPIXELS + 1;

void fuzz_read(Arena* arena, Bundle files) {
  Error error = {0};
  Intrinsics k = {.path = files.items->path};
  const Fields fields = {NULL, "intrinsics", arena, &(ImportOptions){0}, &error};
  if (is_accepted(intrinsics_complete(fields, &k), &error)) {
    expect(k.fx > 0 && k.fy > 0 && isfinite(k.fx + k.fy + k.cx + k.cy), "a camera");
    (void)intrinsics_for_size(&k, 640, 480);
  }

  IdSet ids = {0};
  if (ids_parse(arena, bytes_text(arena, files.items->content), &ids) &&
      ids_within(ids, 0, MAX_MASK_ID))
    expect(ids_text(arena, ids) != NULL, "the labels as text");
}
