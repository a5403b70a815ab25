// A view's masks as colours, in a palette, as a stack and at other resolutions.
#include "core/random.h"
#include "scene_import/formats/image.h"
#include "scene_import/formats/resample.h"
#include "scene_import/image_files.h"
#include "scene_import/masked_shot.h"

typedef uint16_t Colors[1 + BOXES][4];

static const Colors kOnBlack = {{0, 0, 0, 255}, {255, 0, 0, 255}, {0, 255, 0, 255}};

// With `blur`, each pixel is the mean of those up to so far around it.
static uint16_t* colored(const Shot* shot, const Colors colors, int blur) {
  uint16_t* samples = NEW(shot->box->arena, uint16_t, 4 * shot->pixels);
  const int side = 2 * blur + 1;
  for (int i = 0; i < 4 * shot->pixels; i++) {
    int sum = 0;
    for (int k = 0; k < side * side; k++) {
      const int near = i / 4 + (k / side - blur) * shot->camera.width + k % side - blur;
      sum += colors[shot->labels[imin(imax(near, 0), shot->pixels - 1)]][i % 4];
    }
    samples[i] = (uint16_t)(sum / (side * side));
  }
  return samples;
}

static void write_rgba(const Shot* shot, const char* path, const uint16_t* samples) {
  write_png(shot->box, path,
            (PngLayout){shot->camera.width, shot->camera.height, PNG_COLOR_TYPE_RGBA, 8, false},
            samples);
}

// ---- Colours

static void each_colour_is_an_object_on_any_background(void** state) {
  static const Colors kCodings[] = {{{0, 0, 0, 255}, {255, 0, 0, 255}, {0, 255, 0, 255}},
                                    {{255, 255, 255, 255}, {0, 0, 0, 255}, {0, 0, 255, 255}},
                                    {{68, 1, 84, 255}, {33, 145, 140, 255}, {253, 231, 237, 255}},
                                    {{9, 9, 9, 0}, {0, 0, 0, 255}, {128, 0, 0, 255}},
                                    {{0, 0, 0, 255}, {1, 0, 0, 255}, {2, 0, 0, 255}}};
  Shot* shot = masked_shot(state);
  for (size_t i = 0; i < sizeof kCodings / sizeof *kCodings; i++) {
    write_rgba(shot, "m.png", colored(shot, kCodings[i], 0));
    assert_succeeds(*state, import_flags(shot, "m.png", NULL));
    assert_int_equal(wrong_pixels(shot), 0);
    assert_string_equal(shot->seen.objects[1].name, "object_2");
    assert_string_equal(shot->warnings, "");
  }
}

static void a_colour_is_named_by_its_value_or_its_number(void** state) {
  Shot* shot = masked_shot(state);
  write_rgba(shot, "m.png", colored(shot, kOnBlack, 0));
  assert_succeeds(*state, import_listed(shot, "m.png", "'#FF0000'", "'#00ff00'"));
  assert_true(wrong_pixels(shot) == 0 && !*shot->warnings);
  assert_succeeds(*state, import_listed(shot, "m.png", "1", "2"));
  assert_int_equal(wrong_pixels(shot), 0);
  assert_contains(shot->warnings, "numbered 1 (#ff0000), 2 (#00ff00)");
  assert_refused(*state, import_listed(shot, "m.png", "1", "'#0000ff'"),
                 "#0000ff is not in m.png, where the values are 1 (#ff0000), 2 (#00ff00)");
  assert_refused(*state, import_listed(shot, "m.png", "1", "'#00ff0'"), "colours such as");
  assert_succeeds(*state, import_flags(shot, "m.png", "#ff0000"));
  assert_int_equal(shot->seen.object_count, 1);
  assert_shows_box(shot, shot->seen.objects, 1);
}

static void a_colour_has_one_label_in_all_views(void** state) {
  Shot* shot = masked_shot(state);
  write_rgba(shot, "both.png", colored(shot, kOnBlack, 0));
  write_rgba(shot, "green.png",
             colored(shot, (const Colors){{0, 0, 0, 255}, {0, 0, 0, 255}, {0, 255, 0, 255}}, 0));
  assert_succeeds(
      *state,
      shot_import(
          shot,
          "{'atrest': 1, 'objects': 'auto', 'views': [{" SHOT_VIEW
          ", 'mask': 'green.png'}, {" SHOT_VIEW
          ", 'mask': 'both.png', 'camera_to_world': [1,0,0,0, 0,1,0,0, 0,0,1,0, 0,0,0,1]}]}"));
  for (int b = 0; b < BOXES; b++) assert_shows_box(shot, &shot->seen.objects[b], b);
}

static void blended_edges_go_to_the_nearer_colour(void** state) {
  Shot* shot = masked_shot(state);
  for (int blur = 1; blur <= 2; blur++) {
    write_rgba(shot, "m.png", colored(shot, kOnBlack, blur));
    assert_succeeds(*state, import_flags(shot, "m.png", NULL));
    assert_int_equal(shot->seen.object_count, BOXES);
    assert_true(wrong_pixels(shot) <= 40);
  }
  // A line of a colour of its own is no blend.
  uint16_t* samples = colored(shot, kOnBlack, 0);
  for (int u = 10; u < 60; u++) samples[4 * (5 * shot->camera.width + u) + 2] = 255;
  write_rgba(shot, "m.png", samples);
  Image image;
  assert_true(image_read(NULL, shot->box->arena, shot->box->arena, "m.png", IMAGE_LABELS, &image,
                         &shot->box->error));
  assert_int_equal(image.values[5 * shot->camera.width + 30], 3);
}

static void pictures_and_copies_of_jpegs_are_named(void** state) {
  Shot* shot = masked_shot(state);
  Random random = {1};
  uint16_t* samples = colored(shot, kOnBlack, 2);
  for (int i = 0; i < 8 * shot->camera.width; i++) samples[4 * i] = 3;
  write_rgba(shot, "m.png", samples);
  assert_refused(*state, import_flags(shot, "m.png", NULL), "colours that nearly match");
  for (int is_cut_out = 1; is_cut_out >= 0; is_cut_out--) {
    samples = colored(shot, kOnBlack, 0);
    for (int i = 0; i < shot->pixels; i++)
      if (shot->labels[i] || !is_cut_out) samples[4 * i + 2] = (uint16_t)random_below(&random, 256);
    write_rgba(shot, "m.png", samples);
    assert_refused(*state, import_flags(shot, "m.png", NULL), "too many colours for a mask");
  }
}

// ---- An object at 0

static void write_palette(const Shot* shot, const uint8_t indices[3], const png_color colors[3]) {
  uint8_t* samples = NEW(shot->box->arena, uint8_t, shot->pixels);
  for (int i = 0; i < shot->pixels; i++) samples[i] = indices[shot->labels[i]];
  png_image image = {.version = PNG_IMAGE_VERSION,
                     .width = (png_uint_32)shot->camera.width,
                     .height = (png_uint_32)shot->camera.height,
                     .format = PNG_FORMAT_RGB_COLORMAP,
                     .colormap_entries = 3};
  assert_true(png_image_write_to_file(&image, "m.png", 0, samples, 0, colors));
}

static void an_object_at_index_zero_is_kept(void** state) {
  static const png_color kBackgrounds[] = {{0, 0, 0}, {255, 255, 255}, {68, 1, 84}};
  Shot* shot = masked_shot(state);
  for (int i = 0; i < 3; i++) {
    write_palette(shot, (uint8_t[]){2, 1, 0},
                  (png_color[]){{0, 255, 0}, {255, 0, 0}, kBackgrounds[i]});
    assert_succeeds(*state, import_flags(shot, "m.png", NULL));
    assert_int_equal(wrong_pixels(shot), 0);
    assert_contains(shot->warnings, "0 as the label 2");
    assert_succeeds(*state, import_listed(shot, "m.png", "1", "'#00ff00'"));
    assert_int_equal(wrong_pixels(shot), 0);
  }
  // Black is what has no label, also where a labelled table surrounds it.
  write_palette(shot, (uint8_t[]){2, 1, 0}, (png_color[]){{0, 0, 0}, {255, 0, 0}, {0, 255, 0}});
  assert_succeeds(*state, import_flags(shot, "m.png", NULL));
  assert_int_equal(shot->seen.object_count, 1);
}

static void objects_may_count_from_zero(void** state) {
  Shot* shot = masked_shot(state);
  int8_t* ids = NEW(shot->box->arena, int8_t, shot->pixels);
  for (int i = 0; i < shot->pixels; i++)
    ids[i] = (int8_t)(shot->labels[i] ? 2 - shot->labels[i] : -1);
  for (int is_signed = 0; is_signed < 2; is_signed++) {
    write_array(*state, "m.npy", is_signed ? "|i1" : "|u1", "120, 160", ids, (size_t)shot->pixels);
    assert_succeeds(*state, import_flags(shot, "m.npy", NULL));
    assert_int_equal(wrong_pixels(shot), 0);
  }
  // Within a blanked frame, 0 is the table.
  for (int i = 0; i < shot->pixels; i++) {
    const bool is_frame = i < 320 || i >= shot->pixels - 320 || (i + 2) % 160 < 4;
    ids[i] = (int8_t)(is_frame ? -1 : shot->labels[i]);
  }
  write_array(*state, "m.npy", "|u1", "120, 160", ids, (size_t)shot->pixels);
  assert_succeeds(*state, import_flags(shot, "m.npy", "255"));
  assert_true(shot->seen.object_count == BOXES && !*shot->warnings);
}

// ---- Stacks

// Layer n shows box n, so that those past the second are empty.
static void write_stack(const Shot* shot, const char* shape, int count, bool is_last, float off,
                        float on) {
  float* samples = NEW(shot->box->arena, float, count * shot->pixels);
  for (int i = 0; i < count * shot->pixels; i++) {
    const int n = is_last ? i % count : i / shot->pixels,
              pixel = is_last ? i / count : i % shot->pixels;
    samples[i] = shot->labels[pixel] == n + 1 ? on : off;
  }
  write_array(shot->box, "masks.npy", "<f4", shape, samples, 4 * (size_t)(count * shot->pixels));
}

static uint8_t* silhouettes(const Shot* shot) {
  uint8_t* samples = NEW(shot->box->arena, uint8_t, BOXES * shot->pixels);
  for (int i = 0; i < BOXES * shot->pixels; i++)
    samples[i] = shot->labels[i % shot->pixels] == 1 + i / shot->pixels;
  return samples;
}

static void a_stack_has_any_order_of_axes_and_any_type(void** state) {
  static const struct {
    const char* shape;
    int count;
    bool is_last;
    float off, on;
  } kStacks[] = {{"2, 120, 160", 2, false, 0, 1},       {"3, 1, 120, 160", 3, false, -9.5F, 0.3F},
                 {"5, 120, 160", 5, false, 0.1F, 0.8F}, {"120, 160, 2", 2, true, 0, 255},
                 {"120, 160, 3", 3, true, 0, 1},        {"120, 160, 4", 4, true, -3, 2},
                 {"1, 120, 160, 7", 7, true, 0, 1},     {"120, 160, 130", 130, true, 0, 1}};
  Shot* shot = masked_shot(state);
  for (size_t i = 0; i < sizeof kStacks / sizeof *kStacks; i++) {
    write_stack(shot, kStacks[i].shape, kStacks[i].count, kStacks[i].is_last, kStacks[i].off,
                kStacks[i].on);
    assert_succeeds(*state, import_flags(shot, "masks.npy", NULL));
    assert_int_equal(shot->seen.views->proposal_count, kStacks[i].count);
    assert_int_equal(wrong_pixels(shot), 0);
  }
  write_stack(shot, "1, 120, 160", 1, false, -4.5F, 6);
  assert_succeeds(*state, import_flags(shot, "masks.npy", NULL));
  assert_int_equal(shot->seen.views->proposal_count, 1);
  write_stack(shot, "120, 160, 3", 3, true, 0.1F, 0.8F);
  assert_refused(*state, import_flags(shot, "masks.npy", NULL), "may be colours or masks");

  write_array(*state, "masks.npy", "|b1", "2, 120, 160", silhouettes(shot),
              2 * (size_t)shot->pixels);
  write_npz("masks.npz", true, (const char*[]){"masks.npy", NULL});
  write_tiff(*state, "masks.tif", (TiffLayout){160, 120, 2, 1, .model = PHOTOMETRIC_MINISBLACK},
             silhouettes(shot));
  for (int i = 0; i < 2; i++) {
    assert_succeeds(*state, import_flags(shot, i ? "masks.npz" : "masks.tif", NULL));
    assert_int_equal(wrong_pixels(shot), 0);
    assert_string_equal(shot->seen.views->proposals[1].name, "object_2");
  }
  write_array(*state, "masks.npy", "<u2", "2, 60, 160", shot->labels, 2 * (size_t)shot->pixels);
  assert_refused(*state, import_flags(shot, "masks.npy", NULL), "mask 1: holds several labels");
}

static void a_layer_has_its_place_as_its_label(void** state) {
  Shot* shot = masked_shot(state);
  uint8_t* layers = silhouettes(shot);
  // The first also covers the second, as a bowl's mask covers what lies in it.
  for (int i = 0; i < shot->pixels; i++) layers[i] = shot->labels[i] > 0;
  write_array(*state, "m.npy", "|b1", "2, 120, 160", layers, 2 * (size_t)shot->pixels);
  assert_succeeds(*state, import_listed(shot, "m.npy", "1", "2"));
  assert_true(wrong_pixels(shot) == 0 && !shot->seen.views->is_unlabelled && !*shot->warnings);
  assert_refused(*state, import_listed(shot, "m.npy", "1", "3"), "where the values are 1, 2");
  assert_succeeds(*state, import_flags(shot, "m.npy", "2"));
  assert_int_equal(shot->seen.views->proposal_count, 1);
  for (int i = 0; i < shot->pixels; i++)
    assert_true((shot->seen.views->label[i] == LABEL_IGNORED) == (shot->labels[i] == 2));
  assert_refused(*state, import_flags(shot, "m.npy", "1-2"), "each of its masks is under --ignore");
  assert_refused(*state,
                 shot_import(shot, "{'atrest': 1, 'views': [{" SHOT_VIEW
                                   "}], 'objects': [{'name': 'a', 'mask': 'm.npy'}]}"),
                 "holds 2 masks");
}

static void a_listed_near_copy_of_a_mask_is_no_body(void** state) {
  Shot* shot = masked_shot(state);
  uint8_t* layers = silhouettes(shot);
  for (int i = 1; i + 1 < shot->pixels; i++)
    layers[shot->pixels + i] = layers[i - 1] | layers[i] | layers[i + 1];
  write_array(*state, "m.npy", "|b1", "2, 120, 160", layers, 2 * (size_t)shot->pixels);
  assert_refused(*state, import_listed(shot, "m.npy", "1", "2"),
                 "\"b\": its mask is empty, or others cover it");
}

// ---- Resolutions

static void masks_and_colour_take_the_depths_size(void** state) {
  Shot *shot = masked_shot(state), *large = shot_create(*state, 120);
  for (int i = 0; i < large->pixels; i++) {
    // Only the middle of each 3x3 block is right.
    const int u = i % 480, v = i / 480, label = shot->labels[v / 3 * 160 + u / 3];
    large->labels[i] = (uint16_t)(u % 3 == 1 && v % 3 == 1 ? label : 0);
  }
  write_labels_png(large, "m.png");
  write_silhouette(large, "a.png", 0, PNG_COLOR_TYPE_GRAY);
  write_silhouette(large, "b.png", 1, PNG_COLOR_TYPE_GRAY);
  write_jpeg("c.jpg", 213, 160, (uint8_t[]){90, 90, 90});
  assert_succeeds(*state, import_flags(shot, "m.png", NULL));
  assert_int_equal(wrong_pixels(shot), 0);
  assert_succeeds(*state, shot_import(shot, "{'atrest': 1, 'views': [{" SHOT_VIEW
                                            ", 'color': 'c.jpg', 'ignore_mask': 'b.png'}],"
                                            " 'objects': [{'name': 'a', 'mask': 'a.png'}]}"));
  static const int kLabels[] = {LABEL_BACKGROUND, 0, LABEL_IGNORED};
  for (int i = 0; i < shot->pixels; i++) {
    assert_int_equal(shot->seen.views->label[i], kLabels[shot->labels[i]]);
    assert_int_equal(shot->seen.views->color[3 * i + 1], 90);
  }
  static const struct {
    int width, height;
    const char* cause;
  } kSizes[] = {{320, 180, "different field of view"},
                {162, 120, "different field of view"},
                {120, 160, "turned"},
                {16, 12, "too coarse"}};
  for (size_t i = 0; i < sizeof kSizes / sizeof *kSizes; i++) {
    write_png(*state, "m.png",
              (PngLayout){kSizes[i].width, kSizes[i].height, PNG_COLOR_TYPE_GRAY, 8, false},
              large->labels);
    assert_refused(*state, import_flags(shot, "m.png", NULL), kSizes[i].cause);
  }
}

static void resampling_keeps_pixel_centres(void** state) {
  Arena* arena = ((Sandbox*)*state)->arena;
  uint8_t rgb[] = {0, 0, 0, 40, 0, 0, 80, 0, 0, 120, 0, 0};
  uint16_t values[] = {1, 9, 2, 7};
  Image large = {4, 1, .values = values, .rgb = rgb}, small = large;
  image_resample(arena, 8, 2, &large);
  assert_memory_equal(large.values + 8, ((uint16_t[]){1, 1, 9, 9, 2, 2, 7, 7}), 16);
  for (int u = 1; u < 7; u++) assert_int_equal(large.rgb[3 * u], 20 * u - 10);
  image_resample(arena, 2, 1, &small);
  assert_true(small.rgb[0] == 20 && small.rgb[3] == 100);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      SANDBOXED(each_colour_is_an_object_on_any_background),
      SANDBOXED(a_colour_is_named_by_its_value_or_its_number),
      SANDBOXED(a_colour_has_one_label_in_all_views),
      SANDBOXED(blended_edges_go_to_the_nearer_colour),
      SANDBOXED(pictures_and_copies_of_jpegs_are_named),
      SANDBOXED(an_object_at_index_zero_is_kept),
      SANDBOXED(objects_may_count_from_zero),
      SANDBOXED(a_stack_has_any_order_of_axes_and_any_type),
      SANDBOXED(a_layer_has_its_place_as_its_label),
      SANDBOXED(a_listed_near_copy_of_a_mask_is_no_body),
      SANDBOXED(masks_and_colour_take_the_depths_size),
      SANDBOXED(resampling_keeps_pixel_centres),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
