hence_library(hence_agent FILES *.cpp FOLDERS serve world USES hence_prover hence_extract hence_route)

# libhence, which exports the C interface and nothing else.
file(GLOB sources CONFIGURE_DEPENDS c/*.cpp)
add_library(hence_c SHARED ${sources})
target_link_libraries(hence_c PRIVATE hence_agent)
target_include_directories(hence_c INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
target_compile_definitions(hence_c PRIVATE HENCE_EXPORTS)
set_target_properties(hence_c PROPERTIES
    OUTPUT_NAME hence
    VERSION ${PROJECT_VERSION}
    SOVERSION ${PROJECT_VERSION_MAJOR}
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
hence_warnings(hence_c)
if(UNIX AND NOT APPLE)
    # Hidden visibility leaves the standard library's templates showing.
    target_link_options(hence_c PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/c/exports.map)
endif()
