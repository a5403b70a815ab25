file(GLOB sources CONFIGURE_DEPENDS *.c)
atrest_stage(mjcf_export
  SOURCES ${sources}
  USES core geometry scene simulator
  LIBRARIES atrest::deflate PNG::PNG)

# The loader that goes out with URDF files is compiled in, as a list of its bytes.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS load_pybullet.py)
file(READ load_pybullet.py loader HEX)
string(REGEX REPLACE "(..)" "0x\\1," loader ${loader})
file(CONFIGURE OUTPUT generated/load_pybullet.inc CONTENT "${loader}\n")
target_include_directories(atrest_mjcf_export PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
