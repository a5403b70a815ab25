# The pipeline is a stage of its own, so that tests can reach inside it.
atrest_stage(plugin
  SOURCES cache.c call.c fingerprint.c folder.c host.c options.c order.c pipeline.c record.c
          recording_vfs.c result.c save.c saved_xml.c source.c margin.c trial.c verdict.c
  USES core geometry scene_import solver mjcf_export validation report attach sensor
  LIBRARIES atrest::xxhash)
# The cache tells builds apart by this id.
target_link_options(atrest_plugin INTERFACE LINKER:--build-id)
target_include_directories(atrest_plugin PUBLIC include)
target_compile_definitions(atrest_plugin PUBLIC ATREST_VERSION="${PROJECT_VERSION}")

set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
add_library(atrest SHARED api.c api_validate.c decoder.c)
target_include_directories(atrest PUBLIC include)
target_link_libraries(atrest PRIVATE atrest_plugin)
# MuJoCo keeps pointers into the library, so it is never unloaded.
target_link_options(atrest PRIVATE
  LINKER:--version-script=${exports} LINKER:--no-undefined LINKER:-z,nodelete)
set_target_properties(atrest PROPERTIES
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR} LINK_DEPENDS ${exports})
