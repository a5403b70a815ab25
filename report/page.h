// The parts of report.html. Every text argument is escaped, so it may come from the user.
#ifndef ATREST_REPORT_PAGE_H_
#define ATREST_REPORT_PAGE_H_

#include "core/text.h"
#include "report/fields.h"
#include "report/portrait.h"

/// Starts the page, up to its verdict. The caller may add to the verdict, and closes its <header>.
void page_open(Text* page, const char* title, Status status, const char* verdict);
void page_section(Text* page, const char* id, const char* heading);
void page_close(Text* page);

/// Such as <p class="note">content</p>; `style` may be NULL.
void page_element(Text* page, const char* tag, const char* style, const char* content);
void page_warnings(Text* page, const char* const* warnings, int count);

/// A table is its head, rows of cells, and its end. In the head come `first`, the fields with
/// their units, and `last`; both are lists that end in NULL.
void table_open(Text* page, const char* const* first, const Field* fields, const char* const* last);
void table_row(Text* page, const char* name);
void table_status(Text* page, Status status, const char* word);
void table_number(Text* page, double value, const Unit* unit);
void table_fields(Text* page, const Field* fields, const void* record);
void table_close(Text* page);

#define WORDS(...) ((const char* const[]){__VA_ARGS__, NULL})

/// A row of a table with a name and a value in each.
void table_setting(Text* page, const char* name, const char* value);
void table_amount(Text* page, const char* name, double value, const Unit* unit);

/// `url` is from picture_data_url. Several go inside <div class="figures">.
void page_figure(Text* page, const char* url, const char* caption);

/// A small square of a colour, whose channels are from 0 to 1.
void page_swatch(Text* page, Vec3 color);

/// The scene in two states, side by side from one camera; see portrait_render. The first is the
/// one that is framed, and the caption is the second's.
void page_before_and_after(Text* page, const Shapes* shapes, Framing before, const Affine* after,
                           int threads, const char* caption);

#endif  // ATREST_REPORT_PAGE_H_
