# The pipeline is a stage of its own, so that tests can reach inside it.
file(GLOB sources CONFIGURE_DEPENDS *.c export/*.c host/*.c library/*.c store/*.c)
atrest_stage(pipeline
  SOURCES ${sources} api/call.c api/request.c engine/other_mujoco.c
  USES core geometry scene scene_import perception solver mjcf_export validation report attach layer
  LIBRARIES ZLIB::ZLIB ${CMAKE_DL_LIBS})
target_include_directories(atrest_pipeline PUBLIC include)
target_compile_definitions(atrest_pipeline PUBLIC ATREST_VERSION="${PROJECT_VERSION}")
# The cache tells builds apart by this id.
target_link_options(atrest_pipeline INTERFACE LINKER:--build-id)

# Only the front, libatrest.so, opens it.
set(exports ${CMAKE_CURRENT_SOURCE_DIR}/engine/exports.map)
add_library(atrest_engine SHARED
  api/export.c api/fit.c api/summary.c api/validate.c
  engine/engine.c engine/layer_build.c engine/layer_services.c)
target_link_libraries(atrest_engine PRIVATE atrest_pipeline)
target_compile_definitions(atrest_engine PRIVATE ATREST_LAYER_FOLDER="${ATREST_LAYER_FOLDER}")
target_link_options(atrest_engine PRIVATE LINKER:--version-script=${exports} LINKER:--no-undefined)
set_target_properties(atrest_engine PROPERTIES
  OUTPUT_NAME atrest-engine-${PROJECT_VERSION} LINK_DEPENDS ${exports})
