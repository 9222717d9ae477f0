cmake_minimum_required(VERSION 4.4)
project(quest LANGUAGES CXX)

if(HENCE_URL)
    include(FetchContent)
    FetchContent_Declare(hence GIT_REPOSITORY ${HENCE_URL} GIT_TAG main)
    FetchContent_MakeAvailable(hence)
else()
    find_package(hence 0.1 REQUIRED)
endif()

add_executable(quest quest.cpp)
target_link_libraries(quest PRIVATE hence::hence)
