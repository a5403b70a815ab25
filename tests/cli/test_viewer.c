// The viewer on an X server of its own, with keys and a mouse from xdotool.
#include <png.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "harness/command.h"
#include "harness/example.h"

enum { EXIT_SKIPPED = 77, WIDTH = 320, HEIGHT = 240 };

// The sanitizers cannot see into the OpenGL driver, which keeps its memory to the end.
static char display[32] = "DISPLAY=:";
static char* environment[] = {display, "ASAN_OPTIONS=detect_leaks=0", NULL};

#define START_VIEW(...)                                                                          \
  process_start(                                                                                 \
      (char*[]){ATREST_COMMAND, "view", "--width", "320", "--height", "240", __VA_ARGS__, NULL}, \
      environment)
#define VIEW(box, ...) process_finish((box)->arena, START_VIEW(__VA_ARGS__))
#define XDO(box, ...) \
  process_finish((box)->arena, process_start((char*[]){"xdotool", __VA_ARGS__, NULL}, environment))

// A red cube in the middle of the view, which falls 10 cm.
static const char kModel[] =
    "<mujoco><worldbody><light pos='0 0 3'/><geom type='plane' size='1 1 1'/>"
    "<body name='a &lt;cube&gt;' pos='0 0 0.15'><freejoint/>"
    "<geom type='box' size='.05 .05 .05' rgba='1 0 0 1'/></body></worldbody></mujoco>";

static const uint8_t* read_pixels(Sandbox* box, const char* path) {
  png_image image = {.version = PNG_IMAGE_VERSION};
  assert_true(png_image_begin_read_from_file(&image, path));
  assert_true(image.width == WIDTH && image.height == HEIGHT);
  image.format = PNG_FORMAT_RGB;
  uint8_t* pixels = NEW(box->arena, uint8_t, 3 * WIDTH * HEIGHT);
  assert_true(png_image_finish_read(&image, NULL, pixels, 0, NULL));
  return pixels;
}

static int count_changes(const uint8_t* a, const uint8_t* b) {
  int count = 0;
  for (int i = 0; i < 3 * WIDTH * HEIGHT; i++) count += abs(a[i] - b[i]) > 16;
  return count;
}

// The middle of the red pixels: 0 gives the column, and 1 the row.
static int find_cube(const uint8_t* pixels, int axis) {
  int sum = 0, count = 0;
  for (int i = 0; i < WIDTH * HEIGHT; i++, pixels += 3) {
    if (pixels[0] < 2 * pixels[1] + 30) continue;
    sum += axis ? i / WIDTH : i % WIDTH;
    count++;
  }
  assert_true(count > 300);
  return count ? sum / count : 0;
}

static void test_each_layer_shows_in_a_screenshot(void** state) {
  Sandbox* box = *state;
  write_example(box, "tower", 2);
  assert_exits(VIEW(box, MANIFEST, "--screenshot", "plain.png"), 0);
  char* layers[] = {"--hulls", "--no-texture", "--points", "--forces", "--camera=view0"};
  for (int i = 0; i < 5; i++) {
    assert_exits(VIEW(box, MANIFEST, "--screenshot", "layer.png", layers[i]), 0);
    if (count_changes(read_pixels(box, "plain.png"), read_pixels(box, "layer.png")) < 200)
      fail_msg("%s changes nothing", layers[i]);
  }
}

static void test_a_model_is_simulated_beside_its_first_state(void** state) {
  Sandbox* box = *state;
  write_text("cube.xml", kModel);
  assert_exits(VIEW(box, "cube.xml", "--screenshot", "0.png"), 0);
  assert_exits(VIEW(box, "cube.xml", "--screenshot", "1.png", "--seconds", "1"), 0);
  assert_exits(VIEW(box, "cube.xml", "--screenshot", "2.png", "--seconds", "1", "--before"), 0);
  const uint8_t* fallen = read_pixels(box, "1.png");
  assert_true(find_cube(fallen, 1) > find_cube(read_pixels(box, "0.png"), 1) + 30);
  assert_true(count_changes(fallen, read_pixels(box, "2.png")) > 1000);
  assert_int_equal(folder_size("."), 4);
}

static void test_it_starts_where_no_wall_hides_the_bodies(void** state) {
  Sandbox* box = *state;
  write_text("bin.xml",
             "<mujoco><default><geom type='box'/></default><worldbody><light pos='0 0 3'/>"
             "<geom size='.1 .1 .01' pos='0 0 -.01'/><geom size='.005 .1 .1' pos='.1 0 .1'/>"
             "<geom size='.005 .1 .1' pos='-.1 0 .1'/><geom size='.1 .005 .1' pos='0 .1 .1'/>"
             "<geom size='.1 .005 .1' pos='0 -.1 .1'/><body pos='0 0 0.05'><freejoint/>"
             "<geom size='.05 .05 .05' rgba='1 0 0 1'/></body></worldbody></mujoco>");
  assert_exits(VIEW(box, "bin.xml", "--screenshot", "bin.png"), 0);
  assert_true(abs(find_cube(read_pixels(box, "bin.png"), 0) - WIDTH / 2) < 10);
}

static void test_bad_input_is_named(void** state) {
  Sandbox* box = *state;
  write_text("cube.xml", kModel);
  write_text("broken.xml", "<mujoco><worldbody><gome/></worldbody></mujoco>");
  assert_refused(VIEW(box, "absent.xml"), "absent.xml: No such file");
  assert_refused(VIEW(box, "broken.xml"), "gome");
  assert_refused(VIEW(box, "cube.xml", "--camera", "top"), "no camera \"top\"");
  assert_refused(VIEW(box, "cube.xml", "--points"), "manifest");
  assert_refused(VIEW(box, "cube.xml", "--screenshot", "no/such.png"), "cannot write");
}

// Gives the window's id.
static char* wait_for_title(Sandbox* box, char* pattern) {
  for (int tries = 0;; keep_waiting(&tries, pattern)) {
    Ending found = XDO(box, "search", "--onlyvisible", "--name", pattern);
    if (found.code == 0) return arena_format(box->arena, "%ld", strtol(found.out, NULL, 10));
    tries += 4;  // xdotool takes about that many naps
  }
}

static const uint8_t* press_for_screenshot(Sandbox* box, int number) {
  const char* path = arena_format(box->arena, "screenshot%d.png", number);
  XDO(box, "key", "s");
  for (int tries = 0; !path_exists(path);) keep_waiting(&tries, path);
  return read_pixels(box, path);
}

static void test_keys_and_mouse_work_in_the_window(void** state) {
  Sandbox* box = *state;
  write_text("cube.xml", kModel);
  Process viewer = START_VIEW("cube.xml");
  char* window = wait_for_title(box, "paused at 0.00 s$");
  XDO(box, "windowfocus", "--sync", window, "mousemove", "--window", window, "160", "120");
  const uint8_t* start = press_for_screenshot(box, 1);
  XDO(box, "key", "space");
  wait_for_title(box, "running at (0\\.[3-9]|[1-9])");
  XDO(box, "key", "space", "h", "t", "f", "b", "BackSpace");
  wait_for_title(box, "paused at 0.00 s, hulls, no textures, forces, before$");
  XDO(box, "key", "h", "t", "f", "b");
  assert_int_equal(count_changes(start, press_for_screenshot(box, 2)), 0);

  XDO(box, "click", "--repeat", "2", "--delay", "1", "1");
  wait_for_title(box, "selected a <cube>$");
  XDO(box, "keydown", "ctrl", "mousedown", "3", "mousemove", "--window", window, "230", "120",
      "mouseup", "3", "keyup", "ctrl");
  const uint8_t* dragged = press_for_screenshot(box, 3);
  assert_true(find_cube(dragged, 0) > find_cube(start, 0) + 30);
  XDO(box, "mousedown", "1", "mousemove", "--window", window, "200", "150", "mouseup", "1");
  assert_true(count_changes(dragged, press_for_screenshot(box, 4)) > 1000);
  XDO(box, "key", "Escape");
  assert_exits(process_finish(box->arena, viewer), 0);
}

static bool is_installed(const char* program) {
  const char* folder = getenv("PATH");
  for (char path[4096]; folder && *folder;
       folder += strcspn(folder, ":"), folder += *folder == ':') {
    snprintf(path, sizeof path, "%.*s/%s", (int)strcspn(folder, ":"), folder, program);
    if (access(path, X_OK) == 0) return true;
  }
  return false;
}

// The server chooses a free display and tells it. It ends with this process, and its clients too.
static pid_t start_server(void) {
  int ends[2];
  if (pipe(ends) != 0) return -1;
  pid_t server = fork();
  if (server == 0) {
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    dup2(ends[1], STDOUT_FILENO);
    execlp("Xvfb", "Xvfb", "-displayfd", "1", "-noreset", "-nolisten", "tcp", "-screen", "0",
           "640x480x24", NULL);
    _exit(1);
  }
  close(ends[1]);
  char* end = display + strlen(display);
  while (end < display + sizeof display - 1 && read(ends[0], end, 1) == 1 && *end != '\n') end++;
  bool started = *end == '\n';
  *end = '\0';
  return started ? server : -1;
}

int main(void) {
  if (!is_installed("Xvfb") || !is_installed("xdotool")) {
    puts("Skipped the viewer's tests: they need Xvfb and xdotool.");
    return EXIT_SKIPPED;
  }
  if (start_server() < 0) {
    fputs("Xvfb did not start\n", stderr);
    return 1;
  }
  const struct CMUnitTest tests[] = {SANDBOXED(test_each_layer_shows_in_a_screenshot),
                                     SANDBOXED(test_a_model_is_simulated_beside_its_first_state),
                                     SANDBOXED(test_it_starts_where_no_wall_hides_the_bodies),
                                     SANDBOXED(test_bad_input_is_named),
                                     SANDBOXED(test_keys_and_mouse_work_in_the_window)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
