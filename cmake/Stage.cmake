# atrest_stage(<folder> SOURCES ... [USES ...] [LIBRARIES ...])
#
# Makes the static library atrest_<folder>. Its headers are included as "<folder>/name.h", through
# an include path that holds this folder alone, so a stage cannot include one that it does not use.
function(atrest_stage folder)
  cmake_parse_arguments(STAGE "" "" "SOURCES;USES;LIBRARIES" ${ARGN})
  set(view ${PROJECT_BINARY_DIR}/stages/${folder})
  file(MAKE_DIRECTORY ${view})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${view}/${folder} SYMBOLIC)
  list(TRANSFORM STAGE_USES PREPEND atrest_)
  add_library(atrest_${folder} STATIC ${STAGE_SOURCES})
  target_include_directories(atrest_${folder} PUBLIC ${view})
  target_link_libraries(atrest_${folder} PUBLIC ${STAGE_USES} ${STAGE_LIBRARIES} m)
endfunction()
