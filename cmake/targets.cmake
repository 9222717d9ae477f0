# Gives a target the project's warnings.
function(hence_warnings target)
    if(NOT MSVC)
        target_compile_options(${target} PRIVATE
            -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion -Wno-missing-field-initializers
            # Catch2's macros use __COUNTER__.
            $<$<CXX_COMPILER_ID:Clang>:-Wno-c2y-extensions>
            # GCC misreads the moves of Boost's small_vector.
            $<$<CXX_COMPILER_ID:GNU>:-Wno-stringop-overread>
            # It also takes the sources that a unit includes for headers.
            $<$<AND:$<COMPILE_LANG_AND_ID:CXX,GNU>,$<BOOL:${CMAKE_UNITY_BUILD}>>:-Wno-subobject-linkage>)
    endif()
endfunction()

# Under CMAKE_UNITY_BUILD, compiles each folder as one unit. Most of a build's time goes on library headers.
function(hence_units target)
    set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
    foreach(source IN LISTS ARGN)
        cmake_path(GET source PARENT_PATH folder)
        cmake_path(GET folder FILENAME name)
        set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${name})
    endforeach()
endfunction()

# Gives a target the precompiled library headers. The targets of a group, which must be compiled alike, share one copy.
function(hence_precompile target group)
    get_property(first GLOBAL PROPERTY hence_precompiled_${group})
    if(first)
        target_precompile_headers(${target} REUSE_FROM ${first})
    else()
        target_precompile_headers(${target} PRIVATE ${PROJECT_SOURCE_DIR}/cmake/precompiled.hpp)
        set_property(GLOBAL PROPERTY hence_precompiled_${group} ${target})
    endif()
endfunction()

# hence_library(NAME [FILES glob...] [FOLDERS folder...] [USES target...])
# A library of the files that match, and of every source below the folders.
function(hence_library name)
    cmake_parse_arguments(ARG "" "" "FILES;FOLDERS;USES" ${ARGN})
    list(TRANSFORM ARG_FOLDERS APPEND "/*.cpp")
    if(ARG_FILES)
        file(GLOB files CONFIGURE_DEPENDS ${ARG_FILES})
    endif()
    file(GLOB_RECURSE below CONFIGURE_DEPENDS ${ARG_FOLDERS})
    add_library(${name} STATIC ${files} ${below})
    target_include_directories(${name} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
    target_link_libraries(${name} PUBLIC ${ARG_USES})
    set_property(GLOBAL APPEND PROPERTY hence_libraries ${name})
    hence_warnings(${name})
    hence_units(${name} ${files} ${below})
    hence_precompile(${name} libraries)
endfunction()
