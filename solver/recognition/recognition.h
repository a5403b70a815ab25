// Recognition: which of some known meshes each object is, and where it lies.
#ifndef ATREST_SOLVER_RECOGNITION_RECOGNITION_H_
#define ATREST_SOLVER_RECOGNITION_RECOGNITION_H_

#include "core/progress.h"
#include "solver/recognition/candidates.h"

/// A score is from 0 to 1, and over one half for a mesh that explains the object.
typedef struct {
  bool is_sought;
  bool is_refused;  ///< see recognizer_refuse; the runner-up is then its best mesh
  int mesh;         ///< -1 if none matches
  Affine pose;      ///< rigid; the mesh's frame to the world
  double score;
  int runner_up;  ///< the best other mesh; -1 if there is none
  double runner_up_score;
  bool is_ambiguous;  ///< the runner-up has another shape, and fits about as well
  /// The matched object on whose mesh this unmatched one lies, if objects were found without masks.
  /// Otherwise -1.
  int part_of;
} Recognition;

/// It remembers what it has found for each cloud of points, so an object that is part of several
/// observations is searched for once.
typedef struct Recognizer Recognizer;

/// It lives in `arena`, and keeps the pointer to `meshes`.
Recognizer* recognizer_create(Arena* arena, const KnownMesh* meshes, int count, int threads,
                              Progress progress);

/// Fills a result per object. Those that have a mesh, or are marked in `skip` unless that is NULL,
/// match nothing. Objects of one shape group match one mesh, if any. It fails only if cancelled.
bool recognize(Recognizer* recognizer, const Observation* observation, const bool* skip,
               Recognition* results, Error* error);

/// From now on, an object with these points matches nothing.
void recognizer_refuse(Recognizer* recognizer, const Cloud* cloud);

#endif  // ATREST_SOLVER_RECOGNITION_RECOGNITION_H_
