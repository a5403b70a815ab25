#include "examples/heaps.h"

#include <string.h>

#include "examples/solids.h"

// In metres: the spacing of the heaps, and the greatest width of one.
static const double kPitch = 0.42, kWidest = 0.37;
// The camera is so far off that it sees all heaps from nearly the same side. Its pixels are this
// wide on the table, and it leaves this much room around the rows.
static const double kRange = 11, kPixel = 0.002, kBorder = 0.25;
static const double kElevationDegrees = 65;

static void look_at_rows(Draft* draft, int columns, int rows) {
  draft->azimuth = -M_PI_2;
  draft->elevation = radians(kElevationDegrees);
  draft->least_range = kRange;
  // The nearest row looks larger than the middle one.
  const double nearest = kRange - rows * kPitch * cos(draft->elevation) / 2,
               focal = kRange / kPixel;
  const int width = (int)(focal * (columns * kPitch + kBorder) / nearest),
            height = (int)(focal * (rows * kPitch * sin(draft->elevation) + kBorder) / nearest);
  draft->lens = (Camera){.width = width,
                         .height = height,
                         .fx = focal,
                         .fy = focal,
                         .cx = (width - 1) / 2.0,
                         .cy = (height - 1) / 2.0};
}

void layout_heap(Draft* draft) {
  look_at_rows(draft, 1, 1);
  layout_pile_from(draft, random_below(&draft->random, DISTINCT_HEAPS));
}

static Box bounds_of(const ExampleTruth* heap) {
  Box bounds = box_empty();
  for (int i = 0; i < heap->object_count; i++)
    bounds = box_join(bounds, solid_bounds(&heap->objects[i].solid, heap->objects[i].pose));
  return bounds;
}

bool heap_settle(Draft* draft, Physics* physics) {
  if (!pile_settle(draft, physics)) return false;
  const Box bounds = bounds_of(&draft->truth);
  return greater(bounds.high.x - bounds.low.x, bounds.high.y - bounds.low.y) < kWidest;
}

void heaps_arrange(Draft* draft, const ExampleTruth* heaps, int heap_count) {
  const int count = draft->options.objects / HEAP_OBJECTS, columns = (int)ceil(sqrt(count));
  draft_clear(draft);
  draft->truth.at_rest = true;
  for (int h = 0; h < count; h++) {
    const ExampleTruth* heap = &heaps[h % heap_count];
    const Vec3 middle = box_center(bounds_of(heap));
    const int row = h / columns;
    const Vec3 shift = {kPitch * (h % columns) - middle.x, kPitch * row - middle.y, 0};
    for (const TrueObject* own = heap->objects; own < heap->objects + HEAP_OBJECTS; own++) {
      const char* label =
          arena_format(draft->arena, "%.*s", (int)strcspn(own->name, "0123456789"), own->name);
      draft_add(draft, label, own->solid, (Affine){own->pose.linear, add(own->pose.offset, shift)});
    }
  }
  look_at_rows(draft, columns, (count + columns - 1) / columns);
  (void)draft_aim_cameras(draft);  // an object may show a little less than in its own heap's view
}
