// Finding the objects without masks, and among a segmenter's raw ones.
#include "perception/scenes.h"
#include "scene/clouds.h"

// The found object that overlaps a true one best in a view. `f` receives their F-measure.
static int best_match(const Shown* shown, int v, int object, double* f) {
  const Observation* seen = &shown->seen;
  const View *truth = &shown->true_views[v], *found = &seen->views[v];
  int *shared = NEW(shown->box->arena, int, seen->object_count),
      *sizes = NEW(shown->box->arena, int, seen->object_count), size = 0, best = 0;
  for (int p = 0; p < pixels_of(truth); p++) {
    if (truth->depth[p] == 0) continue;
    size += truth->label[p] == object;
    if (found->label[p] < 0) continue;
    sizes[found->label[p]]++;
    shared[found->label[p]] += truth->label[p] == object;
  }
  for (int b = 0; b < seen->object_count; b++)
    if (shared[b] > shared[best]) best = b;
  *f = 2.0 * shared[best] / (size + sizes[best]);
  return best;
}

static void assert_finds_all(Shown* shown, double least_f) {
  assert_int_equal(look(shown)->object_count, shown->truth.object_count);
  for (int b = 0; b < shown->truth.object_count; b++) {
    double f;
    best_match(shown, 0, b, &f);
    if (f < least_f) fail_msg("%s has F = %.2f", shown->truth.objects[b].name, f);
  }
}

static void test_objects_are_found_in_a_bin_on_a_shelf_and_on_a_table(void** state) {
  const char* const kinds[] = {"demo", "shelf", "table"};
  for (int k = 0; k < 3; k++) {
    Shown* shown = without_masks(show(state, kinds[k], 1));
    assert_finds_all(shown, 0.85);
    assert_true(shown->seen.has_own_labels && shown->seen.has_found_objects);
    assert_string_equal(shown->seen.objects[1].name, "object_2");
  }
}

static void test_depth_alone_is_enough(void** state) {
  Shown* shown = without_masks(show(state, "wall", 1));
  shown->frames->views->color = NULL;
  assert_finds_all(shown, 0.9);
}

static void test_objects_are_joined_across_views(void** state) {
  Shown* shown = without_masks(show(state, "wall", 3));
  assert_finds_all(shown, 0.9);
  for (int b = 0; b < shown->truth.object_count; b++) {
    double f;
    assert_int_equal(best_match(shown, 2, b, &f), best_match(shown, 0, b, &f));
  }
}

static void test_a_view_without_a_mask_adds_to_the_given_objects(void** state) {
  Shown* shown = show(state, "wall", 2);
  remove_mask(shown, 1);
  const Observation* seen = look(shown);
  assert_false(seen->has_own_labels);
  assert_int_equal(seen->scenery_count, 2);
  for (int b = 0; b < shown->truth.object_count; b++) {
    double f;
    assert_int_equal(best_match(shown, 1, b, &f), b);
    assert_true(f > 0.9);
    assert_string_equal(seen->objects[b].name, shown->truth.objects[b].name);
  }
}

static void test_a_region_limits_the_objects(void** state) {
  Shown* shown = without_masks(show(state, "step", 1));
  shown->frames->has_region = true;
  shown->frames->region = (Box){{-1, -1, 0.105}, {1, 1, 1}};
  assert_int_equal(look(shown)->object_count, 1);
  assert_true(shown->seen.objects->cloud.points->z > 0.1);

  shown->frames->region.low.z = 0.5;
  assert_false(try_with(shown, (PerceptionOptions){0}));
  assert_contains(shown->box->error.message, "no objects were found inside the region");
}

static void test_a_bare_table_has_no_objects(void** state) {
  Shown* shown = without_masks(show(state, "floating", 1));
  const View* view = shown->frames->views;
  for (int p = 0; p < pixels_of(view); p++) {
    const int row = p / view->camera.width;
    const Vec3 ray =
        mat_apply(view->camera.pose.linear, camera_ray(&view->camera, p % view->camera.width, row));
    if (view->depth[p] > 0 && point_of(view, p).z > 0.003)
      view->depth[p] = (float)(-view->camera.pose.offset.z / ray.z);
  }
  assert_false(try_with(shown, (PerceptionOptions){0}));
  assert_int_equal(shown->box->error.kind, ERROR_INPUT);
  assert_contains(shown->box->error.message, "no objects were found");
}

static void test_a_piece_that_failed_joins_what_it_touches(void** state) {
  Shown* shown = without_masks(show(state, "table", 1));
  const Observation earlier = *look(shown);
  bool* cannot_stand = NEW(shown->box->arena, bool, earlier.object_count);
  enum { CAN = 2, BOOK = 1, BOTTLE = 6 };
  double f;
  cannot_stand[best_match(shown, 0, CAN, &f)] = cannot_stand[best_match(shown, 0, BOTTLE, &f)] =
      true;
  assert_succeeds(shown->box, try_with(shown, (PerceptionOptions){.earlier = &earlier,
                                                                  .cannot_stand = cannot_stand}));
  assert_int_equal(shown->seen.object_count, earlier.object_count - 1);
  assert_int_equal(best_match(shown, 0, CAN, &f), best_match(shown, 0, BOOK, &f));
  // The bottle touches no other object, and must not vanish into the scenery.
  best_match(shown, 0, BOTTLE, &f);
  assert_true(f > 0.85);
}

// ---- Raw masks

// The pixels of the true labels from `first` to `last`, between two shares of their rows.
static void propose(Shown* shown, const char* name, int first, int last, double from, double to) {
  View* view = shown->frames->views;
  int *pixels = NEW(shown->box->arena, int, pixels_of(view)), count = 0;
  for (int p = 0; p < pixels_of(view); p++)
    if (shown->true_views->label[p] >= first && shown->true_views->label[p] <= last)
      pixels[count++] = p;
  if (!view->proposal_count) view->proposals = NEW(shown->box->arena, Proposal, 32);
  view->proposals[view->proposal_count++] =
      (Proposal){name, pixels + (int)(from * count), (int)((to - from) * count)};
}

static void test_the_masks_that_explain_the_depth_are_chosen(void** state) {
  Shown* shown = without_masks(show(state, "demo", 1));
  enum { CRATE = 0, CAN = 2, PLANK = 3, BOWL = 4, BLOCK = 5, BOTTLE = 6 };
  propose(shown, "bin and table", LABEL_BACKGROUND, LABEL_BACKGROUND, 0, 1);
  propose(shown, "stack", CRATE, CAN, 0, 1);
  for (int b = 0; b < shown->truth.object_count; b++) {
    propose(shown, shown->truth.objects[b].name, b, b == BOWL ? BLOCK : b, 0, b == PLANK ? 0.6 : 1);
  }
  propose(shown, "again", BOTTLE, BOTTLE, 0.03, 1);
  propose(shown, "lid", CAN, CAN, 0, 0.4);
  propose(shown, "nothing", CAN, CAN, 0, 0);
  assert_finds_all(shown, 0.85);
  assert_true(shown->seen.has_found_objects);
  for (int b = 0; b < shown->truth.object_count; b++)
    assert_string_equal(shown->seen.objects[b].name, shown->truth.objects[b].name);
  assert_contains(shown->warnings, "taken as scenery: \"bin and table\"\n");
  assert_contains(shown->warnings, "repeat others, and are left out: \"again\"\n");
  assert_contains(shown->warnings, "joined to those: \"lid\"\n");
  assert_contains(shown->warnings, "of their own, and are left out: \"stack\"\n");
  assert_contains(shown->warnings, "has a valid depth: \"nothing\"\n");
}

static void test_a_mask_on_a_wall_is_scenery(void** state) {
  Shown* shown = without_masks(show(state, "poster", 1));
  propose(shown, "box", 0, 0, 0, 1);
  propose(shown, "poster", 2, 2, 0, 1);
  propose(shown, "top", 0, 0, 0, 0.5);
  const Observation* seen = look(shown);
  assert_int_equal(seen->object_count, 1);
  assert_contains(shown->warnings, "scenery: \"poster\"");
  // The can has no mask, so it is scenery too.
  const TrueObject* can = &shown->truth.objects[1];
  assert_true(height_over_scenery(seen, transform(can->pose, can->mass.center)) < 0.015);
}

static void test_a_picked_mask_may_be_as_thin_as_a_card(void** state) {
  Shown* shown = without_masks(show(state, "floating", 1));
  propose(shown, "box", 0, 0, 0, 1);
  View* view = shown->frames->views;
  Proposal* card = &view->proposals[view->proposal_count++];
  *card = (Proposal){"card", NEW(shown->box->arena, int, pixels_of(view)), 0};
  const Box place = {{0, -0.1, -0.01}, {0.085, -0.02, 0.01}};
  for (int p = 0; p < pixels_of(view); p++) {
    if (view->depth[p] == 0 || box_distance2(place, point_of(view, p)) > 0) continue;
    view->depth[p] *= (float)(1 - 0.0015 / view->camera.pose.offset.z);
    card->pixels[card->count++] = p;
  }
  assert_int_equal(look(shown)->object_count, 2);
  assert_string_equal(shown->seen.objects[1].name, "card");

  // Among a segmenter's raw masks, it is as likely a stain.
  propose(shown, "again", 0, 0, 0, 1);
  assert_int_equal(look(shown)->object_count, 1);
  assert_contains(shown->warnings, "scenery: \"card\"");
}

static void test_a_mask_of_all_the_objects_takes_none_with_it(void** state) {
  Shown* shown = without_masks(show(state, "bin", 1));
  const int last = shown->truth.object_count - 1;
  propose(shown, "all", 0, last, 0, 1);
  for (int b = 0; b <= last; b++) {
    propose(shown, shown->truth.objects[b].name, b, b, 0, 1);
    propose(shown, arena_format(shown->box->arena, "end%d", b), b, b, 0.65, 1);
  }
  assert_finds_all(shown, 0.85);
  for (int b = 0; b <= last; b++)
    assert_string_equal(shown->seen.objects[b].name, shown->truth.objects[b].name);
}

static void test_a_box_may_overhang_its_shelf_with_all_that_shows(void** state) {
  Shown* shown = show(state, "shelf", 1);
  const View* view = shown->frames->views;
  int upper = 0;
  for (int b = 0; b < shown->truth.object_count; b++)
    if (shown->truth.objects[b].pose.offset.z > shown->truth.objects[upper].pose.offset.z)
      upper = b;
  const Vec3 foot = add_scaled(shown->truth.objects[upper].pose.offset, vec3(0, 0, 1), -0.005);
  const Observation seen = *look(shown);
  // Its pixels come forward along their rays, until the board is no longer beneath them.
  for (int p = 0; p < pixels_of(view); p++) {
    while (view->label[p] == upper && view->depth[p] > 0 &&
           height_over_scenery(&seen, vec3(point_of(view, p).x, point_of(view, p).y, foot.z)) <
               0.01)
      view->depth[p] -= 0.002F;
  }
  clouds_build(shown->box->arena, shown->box->arena, shown->frames);
  assert_false(look(shown)->objects[upper].is_held);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      SANDBOXED(test_objects_are_found_in_a_bin_on_a_shelf_and_on_a_table),
      SANDBOXED(test_depth_alone_is_enough),
      SANDBOXED(test_objects_are_joined_across_views),
      SANDBOXED(test_a_view_without_a_mask_adds_to_the_given_objects),
      SANDBOXED(test_a_region_limits_the_objects),
      SANDBOXED(test_a_bare_table_has_no_objects),
      SANDBOXED(test_a_piece_that_failed_joins_what_it_touches),
      SANDBOXED(test_the_masks_that_explain_the_depth_are_chosen),
      SANDBOXED(test_a_mask_on_a_wall_is_scenery),
      SANDBOXED(test_a_picked_mask_may_be_as_thin_as_a_card),
      SANDBOXED(test_a_mask_of_all_the_objects_takes_none_with_it),
      SANDBOXED(test_a_box_may_overhang_its_shelf_with_all_that_shows),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
