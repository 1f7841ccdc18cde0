find_package(Boost 1.74 REQUIRED)
find_package(EXPAT 2.4 REQUIRED)
find_package(FastFloat REQUIRED)
find_package(fmt 9 REQUIRED)
find_package(LibXml2 REQUIRED)
find_package(simdjson REQUIRED)
find_package(SQLite3 REQUIRED)
find_package(Threads REQUIRED)
find_package(yaml-cpp REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(utf8proc REQUIRED IMPORTED_TARGET GLOBAL libutf8proc)
pkg_check_modules(text_libraries REQUIRED IMPORTED_TARGET GLOBAL re2 nettle)
# Only the headers of these are used.
find_path(HIGHWAY_HEADERS hwy/highway.h REQUIRED)
find_path(XXHASH_HEADERS xxhash.h REQUIRED)

# What a plugin sees.
add_library(millrace_sdk INTERFACE)
add_library(Millrace::sdk ALIAS millrace_sdk)
set_target_properties(millrace_sdk PROPERTIES EXPORT_NAME sdk)
target_include_directories(millrace_sdk INTERFACE
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)

function(millrace_layer name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${name}/*.cpp)
  add_library(millrace_${name} STATIC ${sources})
  target_link_libraries(millrace_${name} ${ARGN})
endfunction()

millrace_layer(base PUBLIC millrace_sdk fmt::fmt PRIVATE PkgConfig::utf8proc)
target_include_directories(millrace_base PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
millrace_layer(kit PUBLIC millrace_base PRIVATE Boost::headers FastFloat::fast_float simdjson::simdjson
  PkgConfig::utf8proc PkgConfig::text_libraries EXPAT::EXPAT SQLite::SQLite3 ${CMAKE_DL_LIBS})
target_include_directories(millrace_kit SYSTEM PRIVATE ${HIGHWAY_HEADERS} ${XXHASH_HEADERS} ${LIBXML2_INCLUDE_DIRS})
# libxml2 is loaded when a job needs it, by the name that goes with these headers.
file(REAL_PATH ${LIBXML2_LIBRARY} libxml2)
string(REGEX MATCH "libxml2\\.so\\.[0-9]+" libxml2 ${libxml2})
set_source_files_properties(kit/xml/libxml.cpp PROPERTIES COMPILE_DEFINITIONS MILLRACE_LIBXML2="${libxml2}")
millrace_layer(model PUBLIC millrace_base PRIVATE yaml-cpp)
millrace_layer(runtime PUBLIC millrace_kit millrace_model Threads::Threads PRIVATE ${CMAKE_DL_LIBS})

include(CMakePackageConfigHelpers)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/Millrace)
write_basic_package_version_file(MillraceConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(DIRECTORY include/ TYPE INCLUDE)
install(TARGETS millrace_sdk EXPORT Millrace)
install(EXPORT Millrace NAMESPACE Millrace:: FILE MillraceTargets.cmake DESTINATION ${package_folder})
install(DIRECTORY cmake/ DESTINATION ${package_folder})
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/MillraceConfigVersion.cmake DESTINATION ${package_folder})
