#include "report/perceived_sections.h"

#include <string.h>

#include "report/data_url.h"
#include "report/scenery.h"

// Pieces are drawn this much paler than labels, so that the objects stand out before them.
static const double kPaleness = 0.45;

typedef struct {
  double geoms, length, width, thickness, slope;
} Row;

// clang-format off
#define COLUMN(key, label, unit) {#key, label, &(unit), offsetof(Row, key)}

static const Field kPieceFields[] = {
    COLUMN(geoms, "Geoms", kCount),
    COLUMN(length, "Length", kMillimetres),
    COLUMN(width, "Width", kMillimetres),
    COLUMN(thickness, "Thickness", kMillimetres),
    COLUMN(slope, "Slope", kDegrees),
    {0}};
// clang-format on

void add_labels_section(Text* page, const Observation* observation) {
  if (!observation->has_own_labels) return;
  page_section(page, "labels", "Labels");
  page_element(page, "p", "note",
               "atrest chose which points belong to which object. If it is wrong, correct the "
               "labels that it wrote, and fit again with them.");
  text_add(page, "<div class=\"figures\">");
  const bool has_views = observation->view_count > 0;
  const int count = has_views ? observation->view_count : observation->cloud_view.label != NULL;
  for (int v = 0; v < count; v++) {
    Arena* scratch = arena_child(page->arena);
    const Picture picture =
        label_picture(scratch, has_views ? &observation->views[v] : &observation->cloud_view);
    page_figure(
        page, picture_data_url(scratch, scratch, picture),
        has_views ? arena_format(scratch, "The labels of view %d", v) : "The labels of the cloud");
    arena_release(scratch);
  }
  text_add(page, "</div><p class=\"legend\">");
  for (int i = 0; i < observation->object_count; i++) {
    text_add(page, "<span>");
    page_swatch(page, distinct_color(i));
    text_format(page, "%d: ", i + 1);
    text_add_markup(page, observation->objects[i].name);
    text_add(page, "</span> ");
  }
  text_add(page, "</p>");
}

static Vec3 piece_color(int piece) {
  return lerp(distinct_color(piece), vec3(1, 1, 1), kPaleness);
}

static void add_way_up(Text* page, const FitReport* report) {
  // Rounded, and without a sign on zero.
  Vec3 up = scale(up_direction(report), 1000);
  up = add(scale(vec3(round(up.x), round(up.y), round(up.z)), 0.001), vec3(0, 0, 0));
  const char* reason = report->observation ? report->observation->up_reason : NULL;
  page_element(page, "p", NULL,
               arena_format(page->arena, "Up is (%g, %g, %g) in the world of the input%s%s.", up.x,
                            up.y, up.z, reason ? ": " : "", reason ? reason : ""));
}

const char* draw_scenery(Arena* arena, Arena* scratch, const FittedScene* scene, Framing framing) {
  Shapes shapes = *scene->shapes;
  if (shapes.body_count - scene->object_count < 2) return NULL;
  shapes.paints.items = COPY(scratch, Paint, shapes.paints.items, shapes.paints.count);
  for (int g = 0; g < shapes.paints.count; g++) {
    const int piece = shapes.bodies.items[g] - scene->object_count;
    if (piece >= 0) shapes.paints.items[g] = (Paint){.color = color_from_vec(piece_color(piece))};
  }
  framing.is_wide = true;
  return picture_data_url(arena, scratch,
                          portrait_render(scratch, (Posed){&shapes, framing.poses, NULL}, framing));
}

static void add_piece(Text* page, PieceReport piece) {
  const bool is_flat = !piece.kind || strcmp(piece.kind, "hulls") != 0;
  const Row row = {piece.geom_count, greater(piece.size.x, piece.size.y),
                   lesser(piece.size.x, piece.size.y), piece.size.z,
                   is_flat ? acos(lesser(1, fabs(piece.pose.linear.z.z))) : NAN};
  page_element(page, "td", NULL, piece.kind);
  table_fields(page, kPieceFields, &row);
}

void add_scenery_section(Text* page, const FitReport* report, const char* picture) {
  page_section(page, "scenery", "Scenery and the way up");
  add_way_up(page, report);
  if (picture) {
    page_figure(page, picture,
                "Each piece in a colour of its own. One that would hide an object is see-through");
  }
  table_open(page, WORDS("Piece", "Kind"), kPieceFields, NULL);
  for (int i = 0; i < piece_count(report); i++) {
    const PieceReport piece = describe_piece(report, i);
    text_add(page, "\n<tr><th>");
    if (picture) page_swatch(page, piece_color(i));
    text_add_markup(page, piece.name);
    text_add(page, "</th>");
    add_piece(page, piece);
  }
  table_close(page);
  page_element(page, "p", "note",
               "A slab is a flat surface that was seen or given. A hidden piece is a floor or a "
               "wall that no view shows. Hulls enclose something that is not flat.");
}
