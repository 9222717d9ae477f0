# Built only by name: cmake --build build --target hence runtime_bench
set(HENCE_GPGOAP "" CACHE PATH "A folder with the headers of stolk/GPGOAP and its libgpgoap.a, for runtime_bench to compare with")
find_package(Threads REQUIRED)

add_executable(runtime_bench EXCLUDE_FROM_ALL crowd.cpp interfaces.cpp main.cpp plans.cpp)
target_link_libraries(runtime_bench PRIVATE hence_agent hence_c Threads::Threads)
target_compile_definitions(runtime_bench PRIVATE HENCE_PROGRAM="$<TARGET_FILE:hence>")
hence_warnings(runtime_bench)

if(HENCE_GPGOAP)
    target_include_directories(runtime_bench SYSTEM PRIVATE ${HENCE_GPGOAP})
    target_link_libraries(runtime_bench PRIVATE ${HENCE_GPGOAP}/libgpgoap.a)
    target_compile_options(runtime_bench PRIVATE -Wno-cpp)  # it includes the deprecated <cstdbool>
endif()
