# The pipeline is a stage of its own, so that tests can reach inside it.
atrest_stage(plugin
  SOURCES cache.c call.c fingerprint.c folder.c host.c margin.c options.c order.c other_mujoco.c
          pipeline.c record.c recording_vfs.c result.c save.c saved_xml.c source.c trial.c verdict.c
  USES core geometry scene scene_import solver mjcf_export validation report attach layer
  LIBRARIES atrest::xxhash ${CMAKE_DL_LIBS})
target_include_directories(atrest_plugin PUBLIC include)
target_compile_definitions(atrest_plugin PUBLIC ATREST_VERSION="${PROJECT_VERSION}")
# The cache tells builds apart by this id.
target_link_options(atrest_plugin INTERFACE LINKER:--build-id)

# Only the front, libatrest.so, opens it.
set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
add_library(atrest_engine SHARED api.c api_validate.c engine.c layer_build.c layer_services.c)
target_link_libraries(atrest_engine PRIVATE atrest_plugin)
target_compile_definitions(atrest_engine PRIVATE ATREST_LAYER_FOLDER="${ATREST_LAYER_FOLDER}")
target_link_options(atrest_engine PRIVATE LINKER:--version-script=${exports} LINKER:--no-undefined)
set_target_properties(atrest_engine PROPERTIES
  OUTPUT_NAME atrest-engine-${PROJECT_VERSION} LINK_DEPENDS ${exports})
