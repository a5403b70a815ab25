#include "core/random.h"
#include "geometry/voxels.h"
#include "harness/sandbox.h"
#include "harness/shapes.h"

static void test_the_distance_transform_agrees_with_a_full_search(void** state) {
  Arena* arena = ((Sandbox*)*state)->arena;
  const Voxels grid = voxels_create(arena, (Box){{0, 0, 0}, {9, 6, 4}}, 1);
  const int count = voxels_count(&grid);
  Random random = {1};
  for (int sources = 1; sources < count; sources *= 4) {
    float* given = NEW(arena, float, count);
    for (int i = 0; i < count; i++) given[i] = kFarCells;
    for (int k = 0; k < sources; k++)
      given[random_below(&random, count)] = (float)random_uniform(&random, -20, 0);
    float* values = COPY(arena, float, given, count);
    voxels_distance_transform(arena, &grid, values);
    for (int i = 0; i < count; i++) {
      double least = INFINITY;
      for (int j = 0; j < count; j++)
        least = lesser(least, given[j] + distance2(voxel_center(&grid, i), voxel_center(&grid, j)));
      assert_near(values[i], least, 1e-3);
    }
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      SANDBOXED(test_the_distance_transform_agrees_with_a_full_search),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
