// Both pages, as Chromium shows them.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "browser.h"
#include "pages.h"

enum { EXIT_SKIPPED = 77 };

#define ALL(selector) "[...document.querySelectorAll('" selector "')]"
#define assert_page(expression, expected) \
  assert_string_equal(browser_evaluate(browser, expression), expected)

static void show(Sandbox* box, Browser* browser, const char* name, const char* html) {
  write_text(name, html);
  browser_open(browser, arena_format(box->arena, "%s/%s", box->folder, name));
  assert_page("document.body.innerText.trim().split('\\n')[0] === " ALL("h1") "[0].innerText",
              "true");
  assert_page("performance.getEntriesByType('resource').length", "0");
  assert_page("document.documentElement.scrollWidth <= innerWidth", "true");
}

static void drive_the_validation(Browser* browser) {
  assert_page("document.title", "Failed: settle, step: <b>&.xml");
  assert_contains(browser_evaluate(browser, ALL("header") "[0].innerText"),
                  AWKWARD_NAME " floats at 0.02 s");
  assert_page(ALL("img") ".map(i => i.naturalWidth)", "640,640");
  assert_page(ALL("#drop svg") ".map(s => s.ariaLabel)",
              "Height (mm),Vertical speed (m/s),Clearance (mm),Contacts");
  assert_page(ALL("#settle polyline") ".every(p => p.getBBox().width > 300)", "true");
  assert_page(ALL("#drop button") ".map(b => b.innerText)", AWKWARD_NAME ",sound");

  browser_click(browser, "#drop button");
  assert_page(ALL("#drop polyline.dim") ".map(p => p.textContent)", "sound,sound,sound,sound");
  browser_click(browser, "#drop button");
  assert_page(ALL(".dim") ".length", "0");
  assert_contains(browser_evaluate(browser, ALL("#remedies td") "[0].innerText"),
                  "set pos=\"0 0 0.049999\" on the body \"" AWKWARD_NAME "\"");
  browser_click(browser, "#remedies summary");
  assert_page(ALL("#remedies td.pass") "[0].checkVisibility()", "true");
  browser_click(browser, "#step summary");
  assert_page(ALL("details svg") "[0].checkVisibility()", "true");
  browser_click(browser, "header a");
  assert_page("location.hash", "#settle");
}

static void read_the_fit(Browser* browser) {
  assert_page("document.title", "Not at rest: " AWKWARD_NAME);
  assert_page(ALL("img") ".map(i => i.naturalWidth)", "450,450,450,450,640,640,640,640,640");
  assert_page(ALL("#labels .legend > span") ".map(s => s.innerText)", "1: " AWKWARD_NAME);
  assert_page(ALL("#scenery tbody th") ".map(c => c.innerText)", "support,<b>wall");
  assert_page(ALL("#scenery p") "[0].innerText", "Up is (0, 0, 1) in the world of the input: <i>.");
  assert_page(ALL("#physics tbody tr > *") ".map(c => c.innerText < 0.001 ? 0 : c.innerText)",
              AWKWARD_NAME ",2,0,2");
  // The block ends 2 mm farther than it was seen: two fifths of the way from white to blue.
  assert_page(
      "(i => { const c = new OffscreenCanvas(450, 100).getContext('2d'); c.drawImage(i, 0, 0);"
      "return [160, 184, 228].every((x, k) => Math.abs(c.getImageData(225, 50, 1, 1).data[k] - x) "
      "< 6);"
      "})(document.images[3])",
      "true");
}

static void tell_seen_from_guessed(Browser* browser) {
  assert_page(ALL("#confidence tbody td") ".map(c => c.innerText)",
              "17,25,2,0.5,little_seen, invented");
  // The camera saw the block's top alone, which is blue. From behind, an orange side shows too.
  assert_page(ALL("#confidence img")
              ".map(i => { const c = new OffscreenCanvas(640, 480).getContext('2d');"
              "c.drawImage(i, 0, 0); return [90, 300].map(y => {"
              "const [red, , blue] = c.getImageData(320, y, 1, 1).data;"
              "return blue > red + 50 ? 'seen' : red > blue + 50 ? 'guessed' : 'scenery'; }); })",
              "seen,seen,seen,guessed");
  assert_contains(browser_evaluate(browser, ALL("header") "[0].innerText"),
                  "Doubtful: 1 of 1 object.");
  browser_click(browser, "header a");
  assert_page("location.hash", "#confidence");
}

static void both_pages_work(void** state) {
  Sandbox* box = *state;
  Browser* browser = browser_start(box->arena);
  show(box, browser, "validate.html", report_file(awkward_validation(box, 1), "report.html"));
  drive_the_validation(browser);
  show(box, browser, "fit.html", awkward_fit_page(box, true));
  read_the_fit(browser);
  tell_seen_from_guessed(browser);
}

// Sets ATREST_CHROMIUM from the PATH, unless it is set.
static bool find_chromium(Arena* arena) {
  if (getenv("ATREST_CHROMIUM")) return true;
  const char* const names[] = {"chromium", "chromium-browser", "google-chrome"};
  for (const char* path = getenv("PATH"); path && *path; path += strspn(path, ":")) {
    int length = (int)strcspn(path, ":");
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
      const char* program = arena_format(arena, "%.*s/%s", length, path, names[i]);
      if (access(program, X_OK) == 0) return setenv("ATREST_CHROMIUM", program, 1) == 0;
    }
    path += length;
  }
  return false;
}

int main(void) {
  Arena arena = {0};
  bool found = find_chromium(&arena);
  arena_release(&arena);
  if (!found) {
    puts("Skipped: there is no Chromium on the PATH. Install it, or set ATREST_CHROMIUM.");
    return EXIT_SKIPPED;
  }
  const struct CMUnitTest tests[] = {SANDBOXED(both_pages_work)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
