#include "browser.h"

#include <fcntl.h>
#include <jansson.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "harness/sandbox.h"

// Chromium reads commands from one descriptor, and answers on the next. Each ends in a zero byte.
enum { COMMAND_PIPE = 3, ANSWER_PIPE = 4 };

struct Browser {
  Arena* arena;
  FILE *commands, *answers;
  const char* session;
  int last_id;
  bool loaded;
};

static _Noreturn void run_chromium(int commands, int answers) {
  // Either may be at the other's place, so both move out of the way first.
  commands = fcntl(commands, F_DUPFD, ANSWER_PIPE + 1);
  answers = fcntl(answers, F_DUPFD, ANSWER_PIPE + 1);
  int nowhere = open("/dev/null", O_WRONLY);
  const char* program = getenv("ATREST_CHROMIUM");
  if (commands < 0 || answers < 0 || nowhere < 0 || !program) _exit(1);
  dup2(nowhere, STDERR_FILENO);
  dup2(commands, COMMAND_PIPE);
  dup2(answers, ANSWER_PIPE);
  // It does not start as root with its sandbox.
  execlp(program, program, "--headless", "--remote-debugging-pipe", "--user-data-dir=profile",
         "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
         "--disable-component-update", "--disable-sync", "--disable-dev-shm-usage",
         "--window-size=1200,800", geteuid() == 0 ? "--no-sandbox" : NULL, NULL);
  _exit(1);
}

static void release_json(void* json) {
  json_decref(json);
}

static json_t* receive(Browser* browser) {
  char* line = NULL;
  size_t size = 0;
  json_t* message =
      getdelim(&line, &size, '\0', browser->answers) > 0 ? json_loads(line, 0, NULL) : NULL;
  free(line);
  if (!message) fail_msg("Chromium ended, or did not start");
  arena_defer(browser->arena, release_json, message);
  const char* event = json_string_value(json_object_get(message, "method"));
  browser->loaded |= event && strcmp(event, "Page.loadEventFired") == 0;
  return message;
}

static void send_command(Browser* browser, const char* method, json_t* parameters) {
  json_t* command = json_pack("{s:i, s:s, s:o*, s:s*}", "id", ++browser->last_id, "method", method,
                              "params", parameters, "sessionId", browser->session);
  json_dumpf(command, browser->commands, 0);
  json_decref(command);
  fputc('\0', browser->commands);
  fflush(browser->commands);
}

static json_t* call(Browser* browser, const char* method, json_t* parameters) {
  send_command(browser, method, parameters);
  for (;;) {
    json_t* message = receive(browser);
    if (json_integer_value(json_object_get(message, "id")) != browser->last_id) continue;
    if (!json_object_get(message, "result")) fail_msg("Chromium refused %s", method);
    return json_object_get(message, "result");
  }
}

static void close_browser(void* context) {
  Browser* browser = context;
  browser->session = NULL;
  send_command(browser, "Browser.close", NULL);
  while (wait(NULL) > 0) continue;  // for its helper processes too, which outlive it
  (void)fclose(browser->commands);
  (void)fclose(browser->answers);
}

Browser* browser_start(Arena* arena) {
  int commands[2], answers[2];
  assert_int_equal(pipe(commands) | pipe(answers), 0);
  fcntl(commands[1], F_SETFD, FD_CLOEXEC);  // so that it ends if the test does
  signal(SIGPIPE, SIG_IGN);
  assert_int_equal(prctl(PR_SET_CHILD_SUBREAPER, 1), 0);
  Browser* browser = NEW(arena, Browser, 1);
  browser->arena = arena;
  pid_t process = fork();
  assert_true(process >= 0);
  if (process == 0) run_chromium(commands[0], answers[1]);
  close(commands[0]);
  close(answers[1]);
  browser->commands = fdopen(commands[1], "w");
  browser->answers = fdopen(answers[0], "r");
  arena_defer(arena, close_browser, browser);

  json_t* tab = call(browser, "Target.createTarget", json_pack("{s:s}", "url", "about:blank"));
  json_t* link =
      call(browser, "Target.attachToTarget",
           json_pack("{s:O, s:b}", "targetId", json_object_get(tab, "targetId"), "flatten", 1));
  browser->session = json_string_value(json_object_get(link, "sessionId"));
  call(browser, "Page.enable", NULL);
  return browser;
}

void browser_open(Browser* browser, const char* path) {
  call(browser, "Page.navigate", json_pack("{s:s+}", "url", "file://", path));
  // An earlier page's event may still come, so the page itself has the last word.
  for (;;) {
    browser->loaded = false;
    const char* state = browser_evaluate(browser, "location.href + ' ' + document.readyState");
    if (strstr(state, arena_format(browser->arena, "%s complete", strrchr(path, '/')))) return;
    while (!browser->loaded) receive(browser);
  }
}

const char* browser_evaluate(Browser* browser, const char* expression) {
  json_t* answer = call(browser, "Runtime.evaluate",
                        json_pack("{s:s++}", "expression", "String(", expression, ")"));
  const char* value = "";
  if (json_unpack(answer, "{s:{s:s}}", "result", "value", &value) != 0)
    fail_msg("the page cannot evaluate %s", expression);
  return value;
}

void browser_click(Browser* browser, const char* selector) {
  const char* place = browser_evaluate(
      browser, arena_format(browser->arena,
                            "(e => { e.scrollIntoView(); const r = e.getBoundingClientRect();"
                            "return [r.x + 5, r.y + 5]; })(document.querySelector('%s'))",
                            selector));
  char* comma;
  double x = strtod(place, &comma), y = strtod(comma + 1, NULL);
  for (int i = 0; i < 2; i++) {
    call(browser, "Input.dispatchMouseEvent",
         json_pack("{s:s, s:f, s:f, s:s, s:i}", "type", i ? "mouseReleased" : "mousePressed", "x",
                   x, "y", y, "button", "left", "clickCount", 1));
  }
}
