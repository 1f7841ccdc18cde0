# find_package(Millrace) gives Millrace::sdk, Millrace::millrace and millrace_add_plugin().
include(${CMAKE_CURRENT_LIST_DIR}/MillraceTargets.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/MillracePlugin.cmake)
