find_package(Catch2 REQUIRED)

# The tests of each folder make one program, so that one part can be built and run alone.
file(GLOB support CONFIGURE_DEPENDS support/*.cpp)
add_library(hence_test_support OBJECT ${support})
target_link_libraries(hence_test_support PUBLIC hence_agent hence_prover hence_extract hence_route Catch2::Catch2)
target_compile_definitions(hence_test_support PUBLIC HENCE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
hence_warnings(hence_test_support)
if(NOT MSVC)
    # Test code is long and is not what takes the time.
    target_compile_options(hence_test_support PUBLIC -O0)
endif()

file(GLOB folders LIST_DIRECTORIES true RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS *)
foreach(folder IN LISTS folders)
    file(GLOB sources CONFIGURE_DEPENDS ${folder}/*_test.cpp)
    if(sources)
        add_executable(${folder}_test ${sources})
        target_link_libraries(${folder}_test PRIVATE hence_test_support)
        hence_warnings(${folder}_test)
        hence_precompile(${folder}_test tests)
        add_test(NAME ${folder} COMMAND ${folder}_test)
    endif()
endforeach()

# The oracle's brute force is the one part of the tests that is worth optimising.
file(GLOB oracle_sources oracle/*.cpp)
list(FILTER oracle_sources EXCLUDE REGEX _test.cpp)
target_sources(oracle_test PRIVATE ${oracle_sources})
if(NOT MSVC)
    set_source_files_properties(oracle/worlds.cpp PROPERTIES COMPILE_OPTIONS -O2 SKIP_PRECOMPILE_HEADERS ON)
endif()

# These drive the program as a user would.
find_package(Python3 REQUIRED COMPONENTS Interpreter)
file(GLOB scripts CONFIGURE_DEPENDS */*_test.py)
foreach(script IN LISTS scripts)
    cmake_path(GET script STEM name)
    add_test(NAME ${name} COMMAND Python3::Interpreter -B ${script} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
    set_tests_properties(${name} PROPERTIES ENVIRONMENT "HENCE=$<TARGET_FILE:hence>" SKIP_RETURN_CODE 77)
endforeach()

# The longest starts first.
set_tests_properties(package_test PROPERTIES COST 100)
if(HENCE_SANITIZE)
    # These load the library into programs that lack the sanitizers' runtime.
    set_tests_properties(package_test embedding_test c_routes_test c_society_test examples_test PROPERTIES DISABLED ON)
endif()

if(HENCE_FUZZ)
    add_subdirectory(fuzz)
endif()
