# Lays the package out in the build folder, as links, so that it imports from there.
set(package ${PROJECT_BINARY_DIR}/python/atrest)
if(EXISTS ${PROJECT_BINARY_DIR}/python/CMakeLists.txt)
  return()  # a build in the source folder, where the links would replace the modules
endif()
set(library libatrest.so.${PROJECT_VERSION_MAJOR})
file(GLOB modules CONFIGURE_DEPENDS atrest/*.py atrest/py.typed)

file(REMOVE_RECURSE ${package})
file(MAKE_DIRECTORY ${package}/lib)
file(CREATE_LINK ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/${library} ${package}/lib/${library} SYMBOLIC)
foreach(module ${modules})
  cmake_path(GET module FILENAME name)
  file(CREATE_LINK ${module} ${package}/${name} SYMBOLIC)
endforeach()
