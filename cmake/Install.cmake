# What `cmake --install`, CPack and pip put in place: atrest's own files, and no other library.
set(CMAKE_INSTALL_LIBDIR lib CACHE PATH "Folder of libraries")  # as in conda, on any system
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(programs atrest_cli atrest-example)
if(TARGET atrest_view)
  list(APPEND programs atrest_view)
endif()

# A target that is installed in `folder` looks for libraries in its own prefix, and then where
# MuJoCo was at build time.
function(atrest_set_search_path target folder)
  file(RELATIVE_PATH to_libraries /${folder} /${CMAKE_INSTALL_LIBDIR})
  get_target_property(mujoco_library mujoco::mujoco LOCATION)
  cmake_path(GET mujoco_library PARENT_PATH dependencies)
  set_target_properties(${target} PROPERTIES
    INSTALL_RPATH "$ORIGIN/${to_libraries};${dependencies}" INSTALL_REMOVE_ENVIRONMENT_RPATH ON)
endfunction()

atrest_set_search_path(atrest ${CMAKE_INSTALL_LIBDIR})
atrest_set_search_path(atrest_engine ${CMAKE_INSTALL_LIBDIR})
foreach(program ${programs})
  atrest_set_search_path(${program} ${CMAKE_INSTALL_BINDIR})
endforeach()

set(layer_sources ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/${ATREST_LAYER_FOLDER})

if(SKBUILD)
  # A wheel holds no links, so the library is one file, under its soname.
  set_target_properties(atrest PROPERTIES VERSION ${PROJECT_VERSION_MAJOR})
  install(TARGETS atrest atrest_engine LIBRARY DESTINATION atrest/lib NAMELINK_SKIP)
  install(DIRECTORY ${layer_sources} DESTINATION atrest/lib)
  install(TARGETS ${programs} DESTINATION atrest/bin)
  foreach(name atrest atrest-example)
    install(PROGRAMS python/launcher.py DESTINATION ${SKBUILD_SCRIPTS_DIR} RENAME ${name})
  endforeach()
  return()
endif()

set_target_properties(atrest PROPERTIES
  INTERFACE_INCLUDE_DIRECTORIES $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/pipeline/include>)
install(TARGETS atrest EXPORT atrest INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(TARGETS atrest_engine ${programs})
install(DIRECTORY ${layer_sources} TYPE LIB)
install(FILES pipeline/include/atrest.h TYPE INCLUDE)
install(FILES LICENSE README.md TYPE DOC)
install(DIRECTORY docs TYPE DOC)
install(FILES environment.yml DESTINATION ${CMAKE_INSTALL_DATADIR}/atrest)

set(plugin_folder ${CMAKE_INSTALL_BINDIR}/mujoco_plugin)
add_library(atrest_loader MODULE cmake/loader.c)
target_link_libraries(atrest_loader PRIVATE atrest)
atrest_set_search_path(atrest_loader ${plugin_folder})
install(TARGETS atrest_loader DESTINATION ${plugin_folder})

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/atrest)
configure_file(cmake/atrestConfig.cmake.in atrestConfig.cmake @ONLY)
write_basic_package_version_file(atrestConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(EXPORT atrest FILE atrestTargets.cmake NAMESPACE atrest:: DESTINATION ${package_folder})
install(FILES ${PROJECT_BINARY_DIR}/atrestConfig.cmake
              ${PROJECT_BINARY_DIR}/atrestConfigVersion.cmake DESTINATION ${package_folder})

file(RELATIVE_PATH prefix_from_pkgconfig /${CMAKE_INSTALL_LIBDIR}/pkgconfig /)
configure_file(cmake/atrest.pc.in atrest.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/atrest.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

set(CPACK_GENERATOR TGZ)
set(CPACK_SOURCE_GENERATOR "")
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_FILE_NAME
  atrest-${PROJECT_VERSION}-mujoco${mujoco_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
include(CPack)
