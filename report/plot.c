#include "report/plot.h"

#include "report/page.h"

// In the SVG's own units.
enum { WIDTH = 380, HEIGHT = 230, LEFT = 62, RIGHT = 368, TOP = 24, BOTTOM = 192 };
// A long series is cut in this many stretches, and each keeps its lowest and its highest sample.
enum { STRETCHES = 150 };
// An axis has about this many intervals.
static const double kIntervals = 4;
// A limit is drawn once the data reach this share of it.
static const double kNearLimit = 0.2;
// An axis spans at least this much of its unit, so that rounding errors look flat.
static const double kLeastSpan = 1e-6;

static const char* const kColors[] = {"#1f77b4", "#e8710a", "#2ca02c", "#d62728", "#9467bd",
                                      "#8c564b", "#e377c2", "#6b6b6b", "#a8a818", "#17becf"};

typedef struct {
  double low, high, tick;
} Axis;

// Line -1 is the whole scene's.
static const char* color_of(int line) {
  if (line < 0) return "#1d232a";
  return kColors[line % (int)(sizeof kColors / sizeof *kColors)];
}

// Ends and ticks are whole multiples of 1, 2 or 5 times a power of ten.
static Axis axis_around(double low, double high, double least_span) {
  double span = greater(high - low, greater(least_span, kLeastSpan * fabs(high)));
  double decade = pow(10, floor(log10(span / kIntervals))), ratio = span / kIntervals / decade;
  double tick = decade * (ratio <= 1 ? 1 : ratio <= 2 ? 2 : ratio <= 5 ? 5 : 10);
  return (Axis){tick * floor(low / tick + kLeastSpan),
                tick * ceil((low + span) / tick - kLeastSpan), tick};
}

static double place(Axis axis, double value, double from, double to) {
  return from + (to - from) * (value - axis.low) / (axis.high - axis.low);
}

static double shown(const Field* field, const Sample* sample) {
  return field_value(field, sample) * field->unit->scale;
}

static void add_rule(Text* page, const char* style, double y) {
  text_format(page, "<line class=\"%s\" x1=\"%d\" x2=\"%d\" y1=\"%.1f\" y2=\"%.1f\"/>", style, LEFT,
              RIGHT, y, y);
}

static void add_axes(Text* page, const char* title, Axis time, Axis value) {
  text_format(page, "<text x=\"%d\" y=\"14\" font-weight=\"600\">%s</text>", LEFT, title);
  for (long i = lround(value.low / value.tick); i <= lround(value.high / value.tick); i++) {
    double at = (double)i * value.tick, y = place(value, at, BOTTOM, TOP);
    add_rule(page, "grid", y);
    text_format(page, "<text x=\"%d\" y=\"%.1f\" text-anchor=\"end\">%g</text>", LEFT - 5, y + 4,
                at);
  }
  for (long i = 0; i <= lround(time.high / time.tick); i++) {
    double at = (double)i * time.tick;
    text_format(page, "<text x=\"%.1f\" y=\"%d\" text-anchor=\"middle\">%g</text>",
                place(time, at, LEFT, RIGHT), BOTTOM + 16, at);
  }
  text_format(page, "<text x=\"%d\" y=\"%d\" text-anchor=\"middle\">Time (s)</text>",
              (LEFT + RIGHT) / 2, HEIGHT - 6);
}

static void add_line(Text* page, const Case* line, int index, const Field* field, Axis time,
                     Axis value) {
  text_format(page, "\n<polyline data-line=\"%d\" stroke=\"%s\" points=\"", index, color_of(index));
  int length = 1 + (line->sample_count - 1) / STRETCHES;
  for (int first = 0; first < line->sample_count; first += length) {
    int low = first, high = first;
    for (int i = first; i < imin(first + length, line->sample_count); i++) {
      if (shown(field, &line->samples[i]) < shown(field, &line->samples[low])) low = i;
      if (shown(field, &line->samples[i]) > shown(field, &line->samples[high])) high = i;
    }
    for (int k = 0; k < (low == high ? 1 : 2); k++) {
      const Sample* sample = &line->samples[k ? imax(low, high) : imin(low, high)];
      if (!isfinite(shown(field, sample))) continue;
      text_format(page, "%.1f,%.1f ", place(time, sample->time, LEFT, RIGHT),
                  place(value, shown(field, sample), BOTTOM, TOP));
    }
  }
  text_add(page, "\">");
  page_element(page, "title", NULL, line->check.name);
  text_add(page, "</polyline>");
}

static void add_plot(Text* page, Cases cases, const Field* field, double limit) {
  Box range = box_empty();  // of time and value
  for (int c = 0; c < cases.count; c++) {
    for (int i = 0; i < cases.items[c].sample_count; i++) {
      const Sample* sample = &cases.items[c].samples[i];
      if (isfinite(shown(field, sample)))
        range = box_include(range, vec3(sample->time, shown(field, sample), 0));
    }
  }
  if (range.low.x > range.high.x) return;
  limit *= field->unit->scale;
  bool shows_limit = range.high.y >= kNearLimit * limit;
  if (shows_limit) range.high.y = greater(range.high.y, limit);
  Axis time = axis_around(0, range.high.x, kLeastSpan);
  Axis value = axis_around(range.low.y, range.high.y, field->unit->name ? kLeastSpan : kIntervals);

  const char* title = field->unit->name
                          ? arena_format(page->arena, "%s (%s)", field->label, field->unit->name)
                          : field->label;
  text_format(page, "\n<svg viewBox=\"0 0 %d %d\" role=\"img\" aria-label=\"%s\">", WIDTH, HEIGHT,
              title);
  add_axes(page, title, time, value);
  if (shows_limit) add_rule(page, "limit", place(value, limit, BOTTOM, TOP));
  // A figure of the whole scene is the same in each body's samples.
  if (field->offset == offsetof(Sample, total_energy)) {
    Case scene = cases.items[0];
    scene.check.name = "the scene";
    add_line(page, &scene, -1, field, time, value);
  } else {
    for (int c = 0; c < cases.count; c++) add_line(page, &cases.items[c], c, field, time, value);
  }
  text_add(page, "</svg>");
}

void page_plots(Text* page, Cases cases, const Field* series, const ValidateOptions* options) {
  text_add(page, "\n<div class=\"plots\"><div>");
  for (int c = 0; c < cases.count; c++) {
    if (cases.items[c].sample_count == 0) continue;
    text_format(page, "<button data-line=\"%d\" aria-pressed=\"false\" style=\"border-color:%s\">",
                c, color_of(c));
    text_add_markup(page, cases.items[c].check.name);
    text_add(page, "</button>");
  }
  text_add(page, "</div><div class=\"figures\">");
  for (const Field* field = series; field->key; field++) {
    double limit = field->offset == offsetof(Sample, drift)         ? options->drift_limit
                   : field->offset == offsetof(Sample, penetration) ? options->penetration_limit
                                                                    : INFINITY;
    add_plot(page, cases, field, limit);
  }
  text_add(page, "</div></div>");
}
