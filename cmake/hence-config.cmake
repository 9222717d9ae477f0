# Gives hence::hence (C++), hence::c (C) and hence::cli (the program). Only the first needs hence's own dependencies,
# so find_package(hence COMPONENTS c) does without them.
if(NOT hence_FIND_COMPONENTS OR "hence" IN_LIST hence_FIND_COMPONENTS)
    include(${CMAKE_CURRENT_LIST_DIR}/dependencies.cmake)
endif()
include(${CMAKE_CURRENT_LIST_DIR}/hence-targets.cmake)
