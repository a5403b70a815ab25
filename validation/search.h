// Finding the remedy for one fault, by trying the likely ones on copies of the model.
#ifndef ATREST_VALIDATION_SEARCH_H_
#define ATREST_VALIDATION_SEARCH_H_

#include "validation/remedies.h"
#include "validation/retest.h"

/// The most remedies that are tried together.
enum { MOST_COMBINED = 3 };

/// A copy of the model with the remedies so far, and how it fares.
typedef struct {
  Subject subject;
  TestedModel tested;
  Verdicts verdicts;
} Mended;

/// One remedy, or several together.
typedef struct {
  const RemedyKind* kinds[MOST_COMBINED];
  int count;
  Edits edits;
} Candidate;

/// The trials that are left, of all faults together.
typedef struct {
  int brief, full;
} Budget;

typedef struct {
  const Mended* before;
  Fault fault;  ///< of that model; the search surveys it
  int target;   ///< the check that a remedy must cure, by its place in the fault's suite
  Budget* budget;
  Attempts* attempts;  ///< each trial is added
  // The result.
  bool is_found;
  Candidate candidate;
  Mended after;
} Search;

/// Whether the candidate has done its work on a check that failed.
bool candidate_cures(const Candidate* candidate, Check before, Check after);

/// Fails only if the caller cancels, or MuJoCo does.
bool search_remedy(Arena* arena, Search* search, Error* error);

#endif  // ATREST_VALIDATION_SEARCH_H_
