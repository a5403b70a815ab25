set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
add_library(atrest SHARED forward.c open_engine.c ../option_table.c)
add_dependencies(atrest atrest_engine)
target_include_directories(atrest PUBLIC ../include)
target_link_libraries(atrest PRIVATE ${CMAKE_DL_LIBS})
target_compile_definitions(atrest PRIVATE
  ATREST_VERSION="${PROJECT_VERSION}" ATREST_MUJOCO_VERSION="${mujoco_VERSION}"
  ENGINE_FILE="$<TARGET_FILE_NAME:atrest_engine>"
  MUJOCO_SONAME="$<TARGET_SONAME_FILE_NAME:mujoco::mujoco>")
# MuJoCo keeps pointers into the engine, so neither half is ever unloaded.
target_link_options(atrest PRIVATE
  LINKER:--version-script=${exports} LINKER:--no-undefined LINKER:-z,nodelete)
set_target_properties(atrest PROPERTIES
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR} LINK_DEPENDS ${exports}
  BUILD_RPATH ${CMAKE_LIBRARY_OUTPUT_DIRECTORY})
