#include "terminal.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "flags.h"

static const double kMillimetres = 1000;

ProgressLine progress_line_start(bool hidden) {
  const char* terminal = getenv("TERM");
  bool redraws = isatty(STDERR_FILENO) && !(terminal && strcmp(terminal, "dumb") == 0);
  return (ProgressLine){.hidden = hidden, .redraws = redraws};
}

bool progress_line_show(void* user, const char* step, double fraction) {
  ProgressLine* line = user;
  if (line->hidden) return true;
  bool is_new = strncmp(line->step, step, sizeof line->step - 1) != 0;
  int percent = (int)(100 * fraction);
  if (line->redraws && (is_new || percent != line->percent)) {
    fprintf(stderr, "\r\033[K%s %d%%", step, percent);
  } else if (is_new) {
    fprintf(stderr, "%s...\n", step);
  }
  snprintf(line->step, sizeof line->step, "%s", step);
  line->percent = percent;
  return true;
}

void progress_line_warn(void* user, const char* message) {
  progress_line_clear(user);
  fprintf(stderr, "atrest: warning: %s\n", message);
}

void progress_line_clear(ProgressLine* line) {
  if (!line->redraws || !line->step[0]) return;
  fputs("\r\033[K", stderr);
  line->step[0] = '\0';
}

int print_error(const AtrestError* error) {
  fprintf(stderr, "atrest: %s\n", error->message);
  return EXIT_NOT_DONE;
}

void print_path(const char* label, const char* folder, const char* name) {
  printf("%s: %s%s%s\n", label, folder, folder[strlen(folder) - 1] == '/' ? "" : "/", name);
}

int text_width(const char* text) {
  int width = 0;
  for (; *text; text++) width += ((unsigned char)*text & 0xc0) != 0x80;
  return width;
}

static void print_row(const AtrestObject* object, int name_width) {
  printf("%s%*s  %5d  %8.3f  %6.2f  %8.3f  %-*s", object->name,
         name_width - text_width(object->name), "", object->hull_count, object->mass,
         kMillimetres * object->fit, kMillimetres * object->drift, object->rests_on_count ? 11 : 0,
         object->status);
  for (int i = 0; i < object->rests_on_count; i++) {
    const char* carrier = object->rests_on[i];
    printf("%s %s", i ? "," : " ", strcmp(carrier, "world") == 0 ? "(scenery)" : carrier);
  }
  putchar('\n');
}

// Adds a name to a line that starts with `label`, of which `count` names are printed.
static void print_listed(const char* label, int count, const char* name) {
  printf("%s%s", count ? ", " : label, name);
}

static void print_changes(const AtrestResult* result) {
  static const char* const kChanges[][2] = {
      {"moved", "Moved: "}, {"came", "Came: "}, {"hidden", "Hidden: "}};
  int count = 0;
  for (size_t k = 0; k < sizeof kChanges / sizeof *kChanges; k++, count = 0) {
    for (int i = 0; i < atrest_result_object_count(result); i++) {
      const AtrestObject* object = atrest_result_object(result, i);
      if (object->change && strcmp(object->change, kChanges[k][0]) == 0)
        print_listed(kChanges[k][1], count++, object->name);
    }
    if (count) putchar('\n');
  }
  for (; atrest_result_gone(result, count); count++)
    print_listed("Went: ", count, atrest_result_gone(result, count));
  if (count) putchar('\n');
}

void print_table(const AtrestResult* result, const char* folder, const char* model) {
  int count = atrest_result_object_count(result), name_width = text_width("object");
  for (int i = 0; i < count; i++) {
    int width = text_width(atrest_result_object(result, i)->name);
    if (width > name_width) name_width = width;
  }
  printf("%-*s  hulls   mass kg  fit mm  drift mm  status       on\n", name_width, "object");
  for (int i = 0; i < count; i++) print_row(atrest_result_object(result, i), name_width);
  putchar('\n');
  print_changes(result);
  print_path(atrest_result_at_rest(result) ? "At rest" : "Not at rest", folder, model);
}

void print_failures(const AtrestResult* result) {
  for (int i = 0; i < atrest_result_object_count(result); i++) {
    const AtrestObject* object = atrest_result_object(result, i);
    if (object->reason)
      fprintf(stderr, "atrest: \"%s\" is not at rest: %s\n", object->name, object->reason);
  }
}
