// What a camera sees of the true scene, by ray casting.
#ifndef ATREST_EXAMPLES_RENDER_H_
#define ATREST_EXAMPLES_RENDER_H_

#include "examples/generator.h"
#include "geometry/camera.h"

enum { HIT_BACKGROUND = -1 };

typedef struct {
  double depth;                ///< along the optical axis
  Vec3 normal;                 ///< in the world
  int object;                  ///< or HIT_BACKGROUND
  const Furniture* furniture;  ///< of the background; NULL for the table
} Hit;

/// One hit per pixel, by rows. The table must fill the camera's view.
Hit* render_hits(Arena* arena, const ExampleTruth* truth, const Camera* camera);

/// Red, green and blue per pixel: striped objects and ribbed furniture on a wooden table, lit from
/// above.
uint8_t* render_color(Arena* arena, const ExampleTruth* truth, const Camera* camera,
                      const Hit* hits);

#endif  // ATREST_EXAMPLES_RENDER_H_
