#include "summary.h"

#include <stdio.h>
#include <string.h>

#include "terminal.h"

enum { BAR_WIDTH = 30 };
static const double kMillimetres = 1000;

void summary_show_progress(const AtrestOutcome* latest, int done, int count, double seconds_left) {
  if (!progress_line_start(false).redraws) {
    if (!latest) return;
    fprintf(stderr, "[%d/%d] %s: %s%s\n", done, count, latest->name, latest->status,
            latest->reused ? " (kept)" : "");
    return;
  }
  fputs("\r\033[K", stderr);
  if (done == count) return;
  fputc('[', stderr);
  for (int i = 0; i < BAR_WIDTH; i++) fputc(i * count < done * BAR_WIDTH ? '#' : '-', stderr);
  fprintf(stderr, "] %d/%d", done, count);
  int left = (int)seconds_left;
  if (left > 0) fprintf(stderr, ", %d:%02d:%02d left", left / 3600, left / 60 % 60, left % 60);
}

static void print_row(const AtrestOutcome* scene, int name_width) {
  printf("%s%*s  ", scene->name, name_width - text_width(scene->name), "");
  if (strcmp(scene->status, "error") == 0) {
    puts(scene->status);
    return;
  }
  printf("%-11s  %7d  %8d  %6.2f  %8.3f  ", scene->status, scene->objects, scene->doubtful,
         kMillimetres * scene->worst_fit, kMillimetres * scene->worst_drift);
  if (scene->reused) {
    puts("   kept");
  } else {
    printf("%7.1f\n", scene->seconds);
  }
}

void summary_print(const AtrestOutcome* scenes, int count) {
  int name_width = text_width("scene"), at_rest = 0, errors = 0, kept = 0;
  for (int i = 0; i < count; i++) {
    if (text_width(scenes[i].name) > name_width) name_width = text_width(scenes[i].name);
    at_rest += strcmp(scenes[i].status, "at_rest") == 0;
    errors += strcmp(scenes[i].status, "error") == 0;
    kept += scenes[i].reused;
  }
  printf("%-*s  status       objects  doubtful  fit mm  drift mm  seconds\n", name_width, "scene");
  for (int i = 0; i < count; i++) print_row(&scenes[i], name_width);
  printf("\n%d at rest, %d not at rest, %d without a result; %d kept from an earlier run\n",
         at_rest, count - at_rest - errors, errors, kept);
}
