add_executable(atrest_cli arguments.c main.c process.c terminal.c)
target_link_libraries(atrest_cli PRIVATE atrest ${CMAKE_DL_LIBS})
set_target_properties(atrest_cli PROPERTIES OUTPUT_NAME atrest)
