// Headless Chromium, driven over its DevTools pipe.
#ifndef ATREST_TESTS_REPORT_BROWSER_H_
#define ATREST_TESTS_REPORT_BROWSER_H_

#include "core/arena.h"

typedef struct Browser Browser;

/// With one empty tab, and its profile in the current folder. It ends when `arena` is released.
Browser* browser_start(Arena* arena);

/// Shows a file, by its absolute path, and waits until it has loaded.
void browser_open(Browser* browser, const char* path);

/// The value of a JavaScript expression, as text.
const char* browser_evaluate(Browser* browser, const char* expression);

/// Clicks with the mouse on the first element that a CSS selector matches.
void browser_click(Browser* browser, const char* selector);

#endif  // ATREST_TESTS_REPORT_BROWSER_H_
