// The layer is all that MuJoCo calls: the decoder and the sensor. It depends on the layout of
// MuJoCo's structs, which changes with each release. So the engine holds one copy for its own
// MuJoCo, and compiles another against the headers of a host that has another version. The two
// sides share only the plain types below. CMakeLists.txt lists the files that the layer may use.
#ifndef ATREST_LAYER_LAYER_H_
#define ATREST_LAYER_LAYER_H_

#include <stdbool.h>
#include <stddef.h>

#include "simulator/embed.h"

/// A manifest to fit, with the ways back into the host.
typedef struct {
  const char* path;
  char* (*fetch)(void* user, const char* path, size_t* size);  ///< as Overlay's
  void (*warn)(void* user, const char* message);
  void* user;
} LayerRequest;

/// What the engine does for the layer. None of it calls the host's MuJoCo.
typedef struct {
  bool (*is_manifest)(const void* text, size_t size);
  /// The scene is for `release`. NULL leaves the cause in `error`.
  DecodedScene* (*fit)(const LayerRequest* request, char* error, size_t error_size);
  void (*release)(DecodedScene* scene);
} LayerServices;

typedef enum {
  LAYER_INSTALLED,
  LAYER_SENSOR_ONLY,  ///< this MuJoCo is too old for the decoder
  LAYER_MISMATCH,     ///< the headers were not those of the library, so nothing was registered
} LayerOutcome;

/// Registers the plugins with the MuJoCo that the layer is linked to, unless they are there
/// already. `services` must last as long as the process.
LayerOutcome atrest_layer_install(const LayerServices* services);

#endif  // ATREST_LAYER_LAYER_H_
