#include "report/confidence_section.h"

#include "report/data_url.h"
#include "report/doubts.h"

// Blue and orange stay apart under every common colour blindness.
static const Vec3 kSeenColor = {0.25, 0.55, 0.95}, kGuessedColor = {1, 0.62, 0.15},
                  kSceneryColor = {0.85, 0.85, 0.85};
// Degrees below the horizon. A picture needs a direction that is not vertical to tell its top, and
// one from behind shows most of the hidden sides from low down.
static const double kSteepest = 85, kElevationBehind = 25;

static const Unit kPercent = {"%", 100, ""};

// clang-format off
#define COLUMN(key, label, unit) {#key, label, &(unit), offsetof(Confidence, key)}

static const Field kConfidenceFields[] = {
    COLUMN(seen_share, "Surface seen", kPercent),
    COLUMN(invented_share, "Volume invented", kPercent),
    COLUMN(density_change, "Density change", kRatio),
    COLUMN(least_friction, "Least friction", kRatio),
    {0}};
// clang-format on

static Color color_by_evidence(const void* observation, int object, Vec3 point, Vec3 normal) {
  return color_from_vec(observation_shows(observation, object, point, normal) ? kSeenColor
                                                                              : kGuessedColor);
}

const char* draw_seen_surface(Arena* arena, Arena* scratch, const FittedScene* scene,
                              const Observation* observation, Framing framing, Side side) {
  Shapes shapes = *scene->shapes;
  shapes.paints.items = NEW(scratch, Paint, shapes.paints.count);
  for (int g = 0; g < shapes.paints.count; g++) {
    shapes.paints.items[g] = shapes.bodies.items[g] < scene->object_count
                                 ? (Paint){.shader = {color_by_evidence, observation}}
                                 : (Paint){.color = color_from_vec(kSceneryColor)};
  }

  Bearing bearing = bearing_of(framing.direction);
  bearing.elevation = clamp(bearing.elevation, -radians(kSteepest), radians(kSteepest));
  if (side == FROM_BEHIND) bearing = (Bearing){bearing.heading + M_PI, radians(kElevationBehind)};
  framing.direction = bearing_direction(bearing);
  return picture_data_url(arena, scratch,
                          portrait_render(scratch, (Posed){&shapes, scene->before, NULL}, framing));
}

static void add_row(Text* page, const EstimatedBody* body) {
  table_row(page, body->name);
  table_fields(page, kConfidenceFields, &body->confidence);
  const TextList names = doubt_names(page->arena, body);
  Text doubts = {.arena = page->arena};
  for (int i = 0; i < names.count; i++) text_format(&doubts, "%s%s", i ? ", " : "", names.items[i]);
  page_element(page, "td", names.count ? "none" : NULL, names.count ? doubts.data : "none");
}

void add_confidence_section(Text* page, const FitReport* report,
                            const char* const pictures[SIDE_COUNT]) {
  page_section(page, "confidence", "Seen and guessed");
  text_add(page, "<div class=\"figures\">");
  page_figure(page, pictures[FROM_THE_CAMERA], "From the first camera's side");
  page_figure(page, pictures[FROM_BEHIND], "From behind");
  text_add(page, "</div><p class=\"legend\"><span>");
  page_swatch(page, kSeenColor);
  text_add(page, "seen by a camera</span> <span>");
  page_swatch(page, kGuessedColor);
  text_add(page, "guessed, or taken from a mesh</span></p>");
  table_open(page, WORDS("Object"), kConfidenceFields, WORDS("Doubts"));
  for (int i = 0; i < report->estimate->object_count; i++)
    add_row(page, &report->estimate->bodies[i]);
  table_close(page);
  page_element(page, "p", "note",
               "Invented volume was added only to hold the object. The density change is the "
               "largest factor between the density of a hull and the one that was given or "
               "assumed. With less than the least friction, the object would slip. The warnings "
               "explain each doubt.");
}
