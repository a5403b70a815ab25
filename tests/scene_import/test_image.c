#include "scene_import/fixtures.h"
#include "scene_import/formats/image.h"

enum { WIDTH = 9, HEIGHT = 7, PIXELS = WIDTH * HEIGHT };
static const uint8_t kOrange[3] = {230, 120, 30};

static bool read_as(Sandbox* box, const char* name, ImageRole role, Image* image) {
  return image_read(NULL, box->arena, box->arena, name, role, image, &box->error);
}

// Each pixel has its own value, in all of its channels.
static uint16_t value_at(int pixel, int bits) {
  return (uint16_t)(pixel * 1031 % (1 << bits));
}

static void write_ramp(Sandbox* box, int color_type, int channels, int bits, bool is_interlaced) {
  uint16_t samples[4 * PIXELS];
  for (int i = 0; i < channels * PIXELS; i++) samples[i] = value_at(i / channels, bits);
  write_png(box, "a.png", (PngLayout){WIDTH, HEIGHT, color_type, bits, is_interlaced}, samples);
}

static void labels_keep_their_values_in_every_layout(void** state) {
  static const int kLayouts[][3] = {
      {PNG_COLOR_TYPE_GRAY, 1, 1},       {PNG_COLOR_TYPE_GRAY, 1, 4},
      {PNG_COLOR_TYPE_GRAY, 1, 8},       {PNG_COLOR_TYPE_GRAY, 1, 16},
      {PNG_COLOR_TYPE_PALETTE, 1, 2},    {PNG_COLOR_TYPE_PALETTE, 1, 8},
      {PNG_COLOR_TYPE_GRAY_ALPHA, 2, 8}, {PNG_COLOR_TYPE_RGB, 3, 8},
      {PNG_COLOR_TYPE_RGBA, 4, 16}};
  for (size_t i = 0; i < 2 * sizeof kLayouts / sizeof *kLayouts; i++) {
    const int* layout = kLayouts[i / 2];
    Image image;
    write_ramp(*state, layout[0], layout[1], layout[2], i % 2);
    assert_true(read_as(*state, "a.png", IMAGE_LABELS, &image));
    assert_true(image.width == WIDTH && image.height == HEIGHT);
    for (int p = 0; p < PIXELS; p++) assert_int_equal(image.values[p], value_at(p, layout[2]));
  }
}

static void colour_comes_from_palettes_greys_and_jpegs(void** state) {
  Image image;
  write_ramp(*state, PNG_COLOR_TYPE_PALETTE, 1, 8, false);
  assert_true(read_as(*state, "a.png", IMAGE_COLOR, &image));
  assert_memory_equal(image.rgb + 3, ((uint8_t[]){248, 7, 7}), 3);

  write_ramp(*state, PNG_COLOR_TYPE_GRAY, 1, 16, false);
  assert_true(read_as(*state, "a.png", IMAGE_COLOR, &image));
  assert_memory_equal(image.rgb + 3, ((uint8_t[]){4, 4, 4}), 3);

  write_jpeg("misnamed.png", WIDTH, HEIGHT, kOrange);
  assert_true(read_as(*state, "misnamed.png", IMAGE_COLOR, &image));
  for (int i = 0; i < 3 * PIXELS; i++) assert_true(abs(image.rgb[i] - kOrange[i % 3]) <= 3);
}

static void pictures_are_no_depth_or_labels(void** state) {
  Image image;
  write_ramp(*state, PNG_COLOR_TYPE_PALETTE, 1, 8, false);
  assert_refused(*state, read_as(*state, "a.png", IMAGE_DEPTH, &image), "colour-mapped preview");
  write_jpeg("a.jpg", WIDTH, HEIGHT, kOrange);
  assert_refused(*state, read_as(*state, "a.jpg", IMAGE_LABELS, &image), "is a JPEG");
  assert_refused(*state, read_as(*state, "a.jpg", IMAGE_DEPTH, &image), "preview of depth");
  write_text("a.png", "text");
  assert_refused(*state, read_as(*state, "a.png", IMAGE_COLOR, &image), "not a PNG or JPEG");
}

static void every_truncation_is_refused(void** state) {
  write_ramp(*state, PNG_COLOR_TYPE_GRAY, 1, 16, false);
  write_jpeg("a.jpg", WIDTH, HEIGHT, kOrange);
  for (int f = 0; f < 2; f++) {
    Bytes whole = read_bytes(*state, f ? "a.jpg" : "a.png");
    for (size_t size = 4; size < whole.size; size++) {
      Image image;
      write_bytes("cut", (Bytes){whole.data, size});
      assert_refused(*state, read_as(*state, "cut", IMAGE_COLOR, &image), "truncated");
    }
  }
}

static void a_huge_image_is_refused_by_its_header(void** state) {
  Sandbox* box = *state;
  write_jpeg("a.jpg", WIDTH, HEIGHT, kOrange);
  Bytes small = read_bytes(box, "a.jpg");
  char* data = COPY(box->arena, char, small.data, small.size);
  size_t frame = 0;
  while (memcmp(data + frame, "\xff\xc0", 2) != 0) frame++;
  memset(data + frame + 5, 0x75, 4);  // its height and width
  write_bytes("a.jpg", (Bytes){data, small.size});
  Image image;
  assert_refused(box, read_as(box, "a.jpg", IMAGE_COLOR, &image), "30069x30069, over the limit");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      SANDBOXED(labels_keep_their_values_in_every_layout),
      SANDBOXED(colour_comes_from_palettes_greys_and_jpegs),
      SANDBOXED(pictures_are_no_depth_or_labels),
      SANDBOXED(every_truncation_is_refused),
      SANDBOXED(a_huge_image_is_refused_by_its_header),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
