#include "report/page.h"

#include "core/parallel.h"
#include "report/data_url.h"

// Saving tells our pages from a user's by the generator. The policy lets the page load nothing.
static const char kHead[] =
    "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
    "<meta name=\"generator\" content=\"atrest\">\n"
    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
    "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; img-src data:; "
    "style-src 'unsafe-inline'; script-src 'unsafe-inline'\">\n"
    "<style>\n"
    "body{font:15px/1.45 system-ui,sans-serif;color:#1d232a;background:#fff;max-width:1180px;"
    "margin:1.5em auto;padding:0 1em}\n"
    "header{border-left:8px solid;border-radius:4px;padding:.6em 1.2em;background:#f4f6f8}\n"
    "header>*{color:#1d232a}header>h1{color:inherit;margin:.1em 0}\n"
    "h2{margin:1.6em 0 .4em;border-bottom:1px solid #d5dae0}h3{margin:1.2em 0 .3em}\n"
    "p{margin:.4em 0;overflow-wrap:anywhere}.note,figcaption,thead{color:#56606b}\n"
    ".pass{color:#11703a}.fail{color:#b3261e}.none{color:#7a5c00}\n"
    ".table{overflow-x:auto;margin:.6em 0}table{border-collapse:collapse}\n"
    "th,td{padding:.25em .7em;text-align:left;border-bottom:1px solid #e1e5ea}\n"
    "thead th{font-size:13px;vertical-align:bottom}small{display:block;font-weight:400}\n"
    "td.pass,td.fail,td.none{font-weight:600;white-space:nowrap}\n"
    ".number{text-align:right;font-variant-numeric:tabular-nums}td.number{white-space:nowrap}\n"
    ".figures{display:grid;grid-template-columns:repeat(auto-fit,minmax(300px,1fr));gap:1em}\n"
    ".plots .figures{grid-template-columns:repeat(auto-fill,minmax(min(360px,100%),1fr))}\n"
    "figure{margin:0;max-width:640px}img,svg{width:100%;display:block}\n"
    "svg text{font-size:12px;fill:#56606b}svg line{stroke:#e1e5ea}\n"
    "svg line.limit{stroke:#b3261e;stroke-dasharray:5 4}\n"
    "polyline{fill:none;stroke-width:1.5;stroke-linejoin:round}.dim{opacity:.12}\n"
    "button{font:inherit;font-size:13px;background:none;border:0;border-left:12px solid;"
    "margin:.3em .8em .3em 0;cursor:pointer}button.dim{opacity:.4}\n"
    ".scale{height:10px;margin-top:4px}.ticks{display:flex;justify-content:space-between}\n"
    ".swatch{display:inline-block;width:.8em;height:.8em;margin-right:.35em}\n"
    ".legend>span{display:inline-block;margin-right:1.2em}\n"
    "#remedies>.table th{white-space:nowrap}\n"
    "summary{cursor:pointer;margin:.6em 0}\n"
    "</style>\n";

// A click on a name in a legend singles out its lines; another brings the rest back.
static const char kScript[] =
    "<script>\n"
    "for (const button of document.querySelectorAll('.plots button')) button.onclick = () => {\n"
    "  const chosen = button.ariaPressed !== 'true';\n"
    "  for (const item of button.closest('.plots').querySelectorAll('[data-line]')) {\n"
    "    item.classList.toggle('dim', chosen && item.dataset.line !== button.dataset.line);\n"
    "    if (item.matches('button')) item.ariaPressed = chosen && item === button;\n"
    "  }\n"
    "};\n"
    "</script>\n";

static const char* status_style(Status status) {
  return status == STATUS_PASS ? "pass" : status == STATUS_FAIL ? "fail" : "none";
}

void page_element(Text* page, const char* tag, const char* style, const char* content) {
  text_format(page, "<%s", tag);
  if (style) text_format(page, " class=\"%s\"", style);
  text_add(page, ">");
  text_add_markup(page, content);
  text_format(page, "</%s>", tag);
}

void page_open(Text* page, const char* title, Status status, const char* verdict) {
  text_add(page, kHead);
  page_element(page, "title", NULL, arena_format(page->arena, "%s: %s", verdict, title));
  text_format(page, "\n<body>\n<section id=\"verdict\"><header class=\"%s\">",
              status_style(status));
  page_element(page, "h1", NULL, verdict);
  page_element(page, "p", "note", title);
}

void page_section(Text* page, const char* id, const char* heading) {
  text_format(page, "</section>\n<section id=\"%s\">", id);
  page_element(page, "h2", NULL, heading);
}

void page_close(Text* page) {
  text_format(page, "</section>\n%s</body>\n</html>\n", kScript);
}

void page_warnings(Text* page, const char* const* warnings, int count) {
  if (count > 0) page_section(page, "warnings", "Warnings");
  for (int i = 0; i < count; i++) page_element(page, "p", NULL, warnings[i]);
}

void table_open(Text* page, const char* const* first, const Field* fields,
                const char* const* last) {
  text_add(page, "\n<div class=\"table\"><table><thead><tr>");
  for (; first && *first; first++) page_element(page, "th", NULL, *first);
  for (; fields && fields->key; fields++) {
    text_add(page, "<th class=\"number\">");
    text_add_markup(page, fields->label);
    page_element(page, "small", NULL, fields->unit->name);
    text_add(page, "</th>");
  }
  for (; last && *last; last++) page_element(page, "th", NULL, *last);
  text_add(page, "</thead><tbody>");
}

void table_row(Text* page, const char* name) {
  text_add(page, "\n<tr>");
  page_element(page, "th", NULL, name);
}

void table_status(Text* page, Status status, const char* word) {
  page_element(page, "td", status_style(status), word);
}

void table_number(Text* page, double value, const Unit* unit) {
  value *= unit->scale;
  text_add(page, "<td class=\"number\">");
  if (!isfinite(value)) {
    text_add(page, "–");
  } else if (!unit->name || (fabs(value) >= 100 && fabs(value) < 1e7)) {
    text_format(page, "%.0f", value);
  } else {
    text_format(page, "%.*g", fabs(value) < 1e-2 ? 2 : 3, value);
  }
  text_add(page, "</td>");
}

void table_fields(Text* page, const Field* fields, const void* record) {
  for (; fields && fields->key; fields++)
    table_number(page, field_value(fields, record), fields->unit);
}

void table_close(Text* page) {
  text_add(page, "</tbody></table></div>\n");
}

void table_setting(Text* page, const char* name, const char* value) {
  table_row(page, name);
  page_element(page, "td", NULL, value);
}

void table_amount(Text* page, const char* name, double value, const Unit* unit) {
  table_setting(page, name,
                arena_format(page->arena, "%.4g%s%s", value * unit->scale,
                             unit == &kDegrees ? "" : " ", unit->name ? unit->name : ""));
}

void page_figure(Text* page, const char* url, const char* caption) {
  text_add(page, "\n<figure><img src=\"");
  text_add(page, url);
  text_add(page, "\" alt=\"");
  text_add_markup(page, caption);
  text_add(page, "\">");
  page_element(page, "figcaption", NULL, caption);
  text_add(page, "</figure>");
}

void page_swatch(Text* page, Vec3 color) {
  text_format(page, "<span class=\"swatch\" style=\"background:rgb(%.0f,%.0f,%.0f)\"></span>",
              255 * color.x, 255 * color.y, 255 * color.z);
}

typedef struct {
  const Shapes* shapes;
  const Affine* poses[2];
  Framing framing;
  Arena* arenas[2];
  const char* urls[2];
} Portraits;

static void draw_portrait(void* context, int index, Arena* scratch) {
  Portraits* job = context;
  Picture picture =
      portrait_render(scratch, (Posed){job->shapes, job->poses[index], NULL}, job->framing);
  job->urls[index] = picture_data_url(job->arenas[index], scratch, picture);
}

// A body looks the same if it moves by less than this share of its radius, far under a pixel.
static const double kUnseenMotion = 1e-3;

static bool looks_unmoved(const Shapes* shapes, const Affine* before, const Affine* after) {
  const Facet *facet = shapes->facets.items, *end = facet + shapes->facets.count;
  while (facet < end) {
    const int geom = facet->geom, body = shapes->bodies.items[geom];
    Box box = box_empty();
    double moved2 = 0;
    for (; facet < end && facet->geom == geom; facet++) {
      const Vec3 p = facet->corners[0];
      const double own = distance2(transform(before[body], p), transform(after[body], p));
      if (!isfinite(own)) return false;
      moved2 = greater(moved2, own);
      box = box_join(box, box_around(facet->corners, 3));
    }
    if (sqrt(moved2) > kUnseenMotion * box_diagonal(box) / 2) return false;
  }
  return true;
}

void page_before_and_after(Text* page, const Shapes* shapes, Framing before, const Affine* after,
                           int threads, const char* caption) {
  Portraits job = {shapes,
                   {before.poses, after},
                   before,
                   .arenas = {arena_child(page->arena), arena_child(page->arena)}};
  const bool is_still = looks_unmoved(shapes, before.poses, after);
  parallel_for(threads, is_still ? 1 : 2, draw_portrait, &job);
  text_add(page, "<div class=\"figures\">");
  page_figure(page, job.urls[0], "Before physics");
  page_figure(page, job.urls[!is_still], caption);
  text_add(page, "</div>");
}
