// A library of known meshes, which objects without a mesh are matched against.
#ifndef ATREST_PIPELINE_LIBRARY_LIBRARY_H_
#define ATREST_PIPELINE_LIBRARY_LIBRARY_H_

#include "core/hash.h"
#include "pipeline/trial.h"
#include "scene_import/import.h"
#include "solver/solver.h"

typedef struct {
  const char* folder;
  const char* cache;     ///< the option of that name; NULL is the environment's folder
  ImportOptions import;  ///< its `warn` hears of broken meshes
  SolverOptions solver;  ///< for the hulls, and for its progress
} LibraryOptions;

typedef struct Library Library;

/// Lists the folder and prepares its meshes. The library lives in `arena`.
bool library_open(Arena* arena, LibraryOptions options, Library** library, Error* error);

/// A digest of all in the folder that a fit depends on.
bool library_digest(Arena* scratch, LibraryOptions options, Digest* digest, Error* error);

/// Gives each object that lacks a mesh the one that it matches, with its pose and all that the
/// object does not have itself, and sets its `match`. The observation gets its own copy of the
/// objects. Those that are marked in `skip`, which may be NULL, stay as they are.
bool library_match(Library* library, const bool* skip, Observation* observation, Error* error);

/// Objects that were found without masks may be pieces of one known object. Sets `joined` to an
/// observation in which those have one label, for PerceptionOptions.earlier, or to NULL if there
/// are none. What it finds is not searched for again by library_match.
bool library_join_pieces(Library* library, const Observation* observation,
                         const Observation** joined, Error* error);

/// A copy of the observation in which the matches that failed in its `trial` are withdrawn: those
/// that `are_misfits`, or if there are none, those that are most to blame. NULL if none is. Later
/// calls of library_match do not give a misfit a mesh again.
Observation* library_withdraw(Library* library, const Observation* observation, const Trial* trial,
                              bool* are_misfits);

#endif  // ATREST_PIPELINE_LIBRARY_LIBRARY_H_
