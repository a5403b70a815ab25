#include "summary.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "terminal.h"

enum { BAR_WIDTH = 30 };
static const double kMillimetres = 1000;
static const char* const kStatusNames[] = {"error", "not_at_rest", "at_rest"};

void summary_show_progress(const BatchScene* latest, int done, int count, double seconds_left) {
  if (!progress_line_start(false).redraws) {
    if (!latest) return;
    fprintf(stderr, "[%d/%d] %s: %s%s\n", done, count, latest->name,
            kStatusNames[latest->outcome.status], latest->outcome.reused ? " (kept)" : "");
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

static void print_row(const BatchScene* scene, int name_width) {
  const Outcome* outcome = &scene->outcome;
  printf("%s%*s  ", scene->name, name_width - text_width(scene->name), "");
  if (outcome->status == SCENE_ERROR) {
    puts(kStatusNames[outcome->status]);
    return;
  }
  printf("%-11s  %7d  %6.2f  %8.3f  ", kStatusNames[outcome->status], outcome->objects,
         kMillimetres * outcome->worst_fit, kMillimetres * outcome->worst_drift);
  if (outcome->reused) {
    puts("   kept");
  } else {
    printf("%7.1f\n", outcome->seconds);
  }
}

void summary_print(const BatchScene* scenes, int count) {
  int name_width = text_width("scene"), totals[3] = {0}, kept = 0;
  for (int i = 0; i < count; i++) {
    if (text_width(scenes[i].name) > name_width) name_width = text_width(scenes[i].name);
    totals[scenes[i].outcome.status]++;
    kept += scenes[i].outcome.reused;
  }
  printf("%-*s  status       objects  fit mm  drift mm  seconds\n", name_width, "scene");
  for (int i = 0; i < count; i++) print_row(&scenes[i], name_width);
  printf("\n%d at rest, %d not at rest, %d without a result; %d kept from an earlier run\n",
         totals[SCENE_AT_REST], totals[SCENE_NOT_AT_REST], totals[SCENE_ERROR], kept);
}

static void write_field(FILE* file, const char* text, char end) {
  bool quotes = strpbrk(text, ",\"\r\n");
  if (quotes) fputc('"', file);
  if (strspn(text, "=+-@\t\r")) fputc('\'', file);  // or a spreadsheet would see a formula
  for (; *text; text++) {
    if (*text == '"') fputc('"', file);
    fputc(*text, file);
  }
  if (quotes) fputc('"', file);
  fputc(end, file);
}

static void write_row(FILE* file, const BatchScene* scene) {
  const Outcome* outcome = &scene->outcome;
  write_field(file, scene->name, ',');
  write_field(file, scene->manifest, ',');
  write_field(file, kStatusNames[outcome->status], ',');
  if (outcome->status == SCENE_ERROR) {
    fputs(",,,", file);
  } else {
    fprintf(file, "%d,%.6g,%.6g,", outcome->objects, outcome->worst_fit, outcome->worst_drift);
  }
  fprintf(file, "%.3f,%s,", outcome->seconds, outcome->reused ? "true" : "false");
  write_field(file, outcome->message, '\n');
}

bool summary_save(const BatchScene* scenes, int count, const char* folder) {
  char path[PATH_MAX], draft[PATH_MAX];
  snprintf(path, sizeof path, "%s/summary.csv", folder);
  snprintf(draft, sizeof draft, "%s/.summary-%d.csv", folder, (int)getpid());
  FILE* file = fopen(draft, "wbe");
  if (!file) return false;
  fputs("name,manifest,status,objects,worst_fit,worst_drift,seconds,reused,message\n", file);
  for (int i = 0; i < count; i++) write_row(file, &scenes[i]);
  bool written = !ferror(file);
  if (fclose(file) == 0 && written && rename(draft, path) == 0) return true;
  int cause = errno;
  unlink(draft);
  errno = cause;
  return false;
}
