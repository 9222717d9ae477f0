find_package(CLI11 REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(hence ${sources})
target_link_libraries(hence PRIVATE hence_agent hence_prover hence_extract hence_route CLI11::CLI11 ${CMAKE_DL_LIBS})
target_compile_definitions(hence PRIVATE HENCE_VERSION="${PROJECT_VERSION}")
set_target_properties(hence PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
hence_warnings(hence)
hence_units(hence ${sources})
if(NOT MSVC)
    # Reading the command line takes no time, and optimising CLI11 takes a long one.
    set_source_files_properties(arguments.cpp PROPERTIES COMPILE_OPTIONS -O1)
endif()
