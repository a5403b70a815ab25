# Under pip, the libraries are in the environment of its Python, which need not be active.
if(SKBUILD)
  list(APPEND CMAKE_PREFIX_PATH ${Python_ROOT_DIR})
endif()

find_package(Threads REQUIRED)
find_package(mujoco 3.12 REQUIRED)
find_package(assimp REQUIRED)
find_package(PNG REQUIRED)
find_package(ZLIB REQUIRED)
find_package(JPEG REQUIRED)
find_package(LibXml2 REQUIRED)
# GNU libiconv's header hides the C library's, so where it is installed, it must be linked.
find_library(Iconv_LIBRARY iconv)
if(Iconv_LIBRARY)
  set(Iconv_IS_BUILT_IN FALSE)
endif()
find_package(Iconv REQUIRED)

# Imports a plain C library as atrest::<name>, from its header and its library file.
function(atrest_find name header library)
  find_path(${name}_INCLUDE_DIR ${header} PATH_SUFFIXES suitesparse OpenEXR REQUIRED)
  find_library(${name}_LIBRARY ${library} REQUIRED)
  add_library(atrest::${name} UNKNOWN IMPORTED)
  set_target_properties(atrest::${name} PROPERTIES
    IMPORTED_LOCATION ${${name}_LIBRARY} INTERFACE_INCLUDE_DIRECTORIES ${${name}_INCLUDE_DIR})
endfunction()

atrest_find(camd camd.h camd)
atrest_find(ccd ccd/ccd.h ccd)
atrest_find(deflate libdeflate.h deflate)
atrest_find(exr openexr.h OpenEXRCore)
atrest_find(jansson jansson.h jansson)
atrest_find(lzf liblzf/lzf.h lzf)
atrest_find(qhull libqhull_r/qhull_ra.h qhull_r)
atrest_find(tiff tiffio.h tiff)
atrest_find(yaml yaml.h yaml)
atrest_find(zip zip.h zip)
# OpenEXR's headers include Imath's configuration by its bare name.
find_path(imath_INCLUDE_DIR ImathConfig.h PATH_SUFFIXES Imath REQUIRED)
target_include_directories(atrest::exr INTERFACE ${imath_INCLUDE_DIR})
if(ATREST_TESTS)
  atrest_find(cholmod cholmod.h cholmod)  # for a benchmark
  atrest_find(cmocka cmocka.h cmocka)
endif()

# Under AddressSanitizer, mjsan.h takes MuJoCo itself to be instrumented, in a syntax that GCC
# refuses. Defining its guard leaves it out.
if(ATREST_SANITIZE)
  target_compile_definitions(mujoco::mujoco INTERFACE MUJOCO_INCLUDE_MJSAN_H_)
endif()
