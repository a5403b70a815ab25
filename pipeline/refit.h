// A fit that starts from an earlier result: what the tracks mean for the later stages.
#ifndef ATREST_PIPELINE_REFIT_H_
#define ATREST_PIPELINE_REFIT_H_

#include "pipeline/store/stored.h"
#include "report/report.h"

typedef struct {
  bool by_name;  ///< the user has named the objects
  bool has_library;
  bool single_table;  ///< as in PerceptionOptions
  int threads;
} RefitOptions;

typedef struct {
  const Stored* stored;
  const Observation* perceived;  ///< in the earlier frame, if that still holds
  EarlierObjects earlier;        ///< with their poses in the present model's frame
  Track* tracks;                 ///< per earlier object
  RefitOptions options;
  TextList warnings;

  // What follows from the tracks.
  /// The perceived objects under their earlier names, and then the hidden.
  Observation* observation;
  int* origins;          ///< per object of that: the earlier one that it is, or -1
  Estimate previous;     ///< as in SolverOptions
  bool* has_shape;       ///< per object: it is in `previous`
  bool *rigid, *frozen;  ///< as in SolverOptions
  Memory* memories;      ///< per object, in the model's frame
} Refit;

/// The labels as the earlier objects that are still in place correct them, for
/// PerceptionOptions.earlier; NULL if they need no change. It adds to `warnings`.
const Observation* refit_relabel(Arena* arena, const Stored* stored, const Observation* perceived,
                                 TextList* warnings);

/// Finds the earlier objects among the perceived ones.
Refit* refit_create(Arena* arena, const Stored* stored, const Observation* perceived,
                    RefitOptions options);

/// Gives each object its earlier mass, unless it now has a mass or a density, or another mesh to
/// guess one from.
/// `observation` is the refit's, but for the matches of a library, and gets its own objects.
void refit_keep_masses(Arena* arena, const Refit* refit, Observation* observation);

/// The same with less trust in the earlier result, for the objects that are marked in `is_failing`:
/// a hidden one is dropped, and any other starts from the present views alone. NULL if that changes
/// nothing.
Refit* refit_revised(Arena* arena, const Refit* refit, const bool* is_failing);

/// A hash of the mesh that an object's shape comes from; NULL if it is guessed. `refit` may be
/// NULL.
const char* mesh_hash_of(Arena* arena, const Refit* refit, const Observation* observation, int b);

#endif  // ATREST_PIPELINE_REFIT_H_
