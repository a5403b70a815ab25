// A segmenter's masks on the cells of a view, and what the depth says about them.
#ifndef ATREST_PERCEPTION_OBJECTS_MASKS_H_
#define ATREST_PERCEPTION_OBJECTS_MASKS_H_

#include "perception/objects/regions.h"

typedef enum {
  FATE_KEPT,
  FATE_UNSEEN,
  FATE_FURNITURE,
  FATE_REPEAT,
  FATE_PART,
  FATE_GROUP,
  FATES
} Fate;

typedef struct {
  LIST(int) cells;  ///< those with a reading, in order
  int readings;     ///< pixels
  int region;       ///< the one that has most of its cells
  int members;      ///< masks inside it that are objects of their own
  Fate fate;
  int owner;  ///< the mask whose object gets its pixels, or -1
} Mask;

typedef struct {
  const Regions* regions;
  Mask* masks;
  int count;
  int* counts;  ///< per region; all zero between uses
  int* marks;   ///< per cell; likewise
} Choice;

int cell_of_pixel(const DepthMap* map, int pixel);

/// It starts as kept, and as its own owner, which is number `index`.
Mask mask_create(const Choice* choice, const Proposal* proposal, int index);

/// Drops a mask that has no readings or shows furniture. One that `is_picked` by someone may show
/// what geometry alone takes for furniture: something as thin as a card, or as large as a crate.
void mask_judge_alone(const Choice* choice, bool is_picked, Mask* mask);

/// Sets the choice's marks on its cells.
void mask_mark(const Choice* choice, const Mask* mask, int value);

/// The number of cells that both have.
int masks_shared(const Mask* a, const Mask* b);

/// Whether most of `part` lies in regions of which the rest of `whole` has less than it does.
bool mask_has_own_regions(const Choice* choice, const Mask* part, const Mask* whole);

/// Counts of pairs of near cells, one in a mask and one in the rest of a mask around it.
typedef struct {
  int pairs;
  int parted;  ///< they are in different regions
  int folded;  ///< the surface jumps or folds inward between them
} Seam;

Seam masks_seam(const Choice* choice, const Mask* part, const Mask* whole);

#endif  // ATREST_PERCEPTION_OBJECTS_MASKS_H_
