// The section of the page of `fit` that tells what was seen, and what was guessed.
#ifndef ATREST_REPORT_CONFIDENCE_SECTION_H_
#define ATREST_REPORT_CONFIDENCE_SECTION_H_

#include "report/comparison.h"
#include "report/page.h"
#include "report/report.h"

typedef enum { FROM_THE_CAMERA, FROM_BEHIND, SIDE_COUNT } Side;

/// The address of a picture of the objects as estimated, with the surface that a camera saw in one
/// colour and the rest in another. `framing` looks along the first camera's line of sight.
const char* draw_seen_surface(Arena* arena, Arena* scratch, const FittedScene* scene,
                              const Observation* observation, Framing framing, Side side);

void add_confidence_section(Text* page, const FitReport* report,
                            const char* const pictures[SIDE_COUNT]);

#endif  // ATREST_REPORT_CONFIDENCE_SECTION_H_
