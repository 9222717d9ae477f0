# Built only by name: cmake --build build --target hence runtime_bench
set(HENCE_GPGOAP "" CACHE PATH "A checkout of stolk/GPGOAP, for runtime_bench to compare with")
find_package(Threads REQUIRED)

add_executable(runtime_bench EXCLUDE_FROM_ALL crowd.cpp interfaces.cpp main.cpp plans.cpp)
target_link_libraries(runtime_bench PRIVATE hence_agent hence_c Threads::Threads)
target_compile_definitions(runtime_bench PRIVATE HENCE_PROGRAM="$<TARGET_FILE:hence>")
hence_warnings(runtime_bench)

if(HENCE_GPGOAP)
    add_library(gpgoap STATIC EXCLUDE_FROM_ALL ${HENCE_GPGOAP}/astar.c ${HENCE_GPGOAP}/goap.c)
    target_include_directories(gpgoap SYSTEM INTERFACE ${HENCE_GPGOAP})
    target_link_libraries(runtime_bench PRIVATE gpgoap)
endif()
