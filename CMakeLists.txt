cmake_minimum_required(VERSION 4.4)
project(Millrace VERSION 0.1.0 LANGUAGES C CXX)

include(GNUInstallDirs)
include(sdk/cmake/MillracePlugin.cmake)

# What a plugin sees.
add_library(millrace_sdk INTERFACE)
add_library(Millrace::sdk ALIAS millrace_sdk)
set_target_properties(millrace_sdk PROPERTIES EXPORT_NAME sdk)
target_include_directories(millrace_sdk INTERFACE
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/sdk/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)

# A plugin that fetches this project gets only the SDK. Its tests use an installed runner.
if(NOT PROJECT_IS_TOP_LEVEL)
  find_program(MILLRACE_RUNNER millrace)
  if(MILLRACE_RUNNER)
    add_executable(Millrace::millrace IMPORTED GLOBAL)
    set_target_properties(Millrace::millrace PROPERTIES IMPORTED_LOCATION ${MILLRACE_RUNNER})
  else()
    message(STATUS "A plugin's tests need millrace: put it on the PATH, or set MILLRACE_RUNNER")
  endif()
  return()
endif()

option(MILLRACE_TESTS "Build the tests" ON)
find_package(Qt6 6.4 QUIET COMPONENTS Widgets Svg)
option(MILLRACE_DESIGNER "Build the designer, which needs Qt" ${Qt6_FOUND})
option(MILLRACE_WERROR "Treat warnings as errors" OFF)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16)
  message(FATAL_ERROR "Millrace needs GCC 16 or later, and ${CMAKE_CXX_COMPILER} is ${CMAKE_CXX_COMPILER_VERSION}.")
endif()
set(CMAKE_C_STANDARD 23)
set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

# Fused multiply-adds would make float results depend on the processor.
add_compile_options(-Wall -Wextra -Wconversion -Wshadow -ffp-contract=off)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  # Skylake and its kin decode a jump anew each time if it crosses a line of 32 bytes.
  add_compile_options(-mpopcnt $<$<CXX_COMPILER_ID:GNU>:-Wa,-mbranches-within-32B-boundaries>)
endif()
if(MILLRACE_WERROR)
  add_compile_options(-Werror)
endif()

set(private_libraries ${CMAKE_INSTALL_LIBDIR}/millrace)
file(RELATIVE_PATH from_programs ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR}/millrace)
set(CMAKE_INSTALL_RPATH $ORIGIN/${from_programs})
# Otherwise CMake keeps room for that with empty entries, each of which stands for the current folder.
set(CMAKE_BUILD_WITH_INSTALL_RPATH ON)

# The standard library's headers are most of what each file makes the compiler read. Those that include <format>, such
# as <filesystem>, cost a second in each file even when they are precompiled.
function(precompile_headers target)
  set(headers algorithm array atomic deque functional list map memory mutex numeric optional ranges set span string
    unordered_map unordered_set vector fmt/core.h ${ARGN})
  list(TRANSFORM headers REPLACE "(.+)" "$<$<COMPILE_LANGUAGE:CXX>:<\\1$<ANGLE-R>>")
  target_precompile_headers(${target} PRIVATE ${headers})
endfunction()

# Several files as one. So a name in an unnamed namespace must be the only one in its target.
function(compile_together target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON)
endfunction()

# For code that no row passes through.
function(compile_quickly target)
  target_compile_options(${target} PRIVATE -Og)
  compile_together(${target})
endfunction()

add_subdirectory(sdk)
add_subdirectory(nodes)
add_subdirectory(runner)
if(MILLRACE_DESIGNER)
  add_subdirectory(designer)
endif()
add_subdirectory(packaging)
if(MILLRACE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
