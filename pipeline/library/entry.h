// One mesh of a library, and the work on it that is done once and kept in the cache.
#ifndef ATREST_PIPELINE_LIBRARY_ENTRY_H_
#define ATREST_PIPELINE_LIBRARY_ENTRY_H_

#include "core/hash.h"
#include "scene_import/manifest/manifest.h"
#include "solver/recognition/template.h"

/// One thread at a time may work on an entry.
typedef struct {
  const ObjectSource* source;
  Inputs* inputs;
  const char* cache;  ///< the folder; may be NULL
  Arena* arena;       ///< its own

  Digest key;              ///< of its files' content and its unit
  const Template* shape;   ///< NULL until it is prepared, and if it is broken
  ObservedObject* object;  ///< its mesh, hulls, colours, mass and friction; NULL until it is loaded
  bool has_made_hulls;
  bool is_new;          ///< something of it was added to the cache
  const char* fault;    ///< why it is broken, with its path; or NULL
  const char* unsaved;  ///< why the cache could not be written; or NULL
} LibraryEntry;

/// Sets `key`.
void entry_identify(LibraryEntry* entry, Arena* scratch);

/// Sets `shape`, or `fault`. The entry must have its key.
void entry_prepare(LibraryEntry* entry, Arena* scratch);

/// Sets `object`, or `fault`. Unless it has hulls, they are made with the solver's options.
void entry_load(LibraryEntry* entry, Arena* scratch, int max_hulls, double tolerance);

#endif  // ATREST_PIPELINE_LIBRARY_ENTRY_H_
