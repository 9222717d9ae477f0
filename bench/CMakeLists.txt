# The runtime's benchmarks. They are built only by name: cmake --build build --target benchmarks
set(HENCE_GPGOAP "" CACHE PATH "A checkout of stolk/GPGOAP, for plans_bench to compare with")
find_package(Threads REQUIRED)

add_custom_target(benchmarks)
foreach(name crowd interfaces plans)
    add_executable(${name}_bench EXCLUDE_FROM_ALL ${name}.cpp)
    target_link_libraries(${name}_bench PRIVATE hence_agent Threads::Threads)
    hence_warnings(${name}_bench)
    add_dependencies(benchmarks ${name}_bench)
endforeach()

target_link_libraries(interfaces_bench PRIVATE hence_c)
target_compile_definitions(interfaces_bench PRIVATE HENCE_PROGRAM="$<TARGET_FILE:hence>")
add_dependencies(interfaces_bench hence)

if(HENCE_GPGOAP)
    add_library(gpgoap STATIC EXCLUDE_FROM_ALL ${HENCE_GPGOAP}/astar.c ${HENCE_GPGOAP}/goap.c)
    target_include_directories(gpgoap SYSTEM INTERFACE ${HENCE_GPGOAP})
    target_link_libraries(plans_bench PRIVATE gpgoap)
endif()
