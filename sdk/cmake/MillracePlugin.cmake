include_guard(GLOBAL)

# Compiles files into a target, as `const char* function(const char* name)`. A name lacks the file's last extension.
function(millrace_embed target function)
  set(source ${CMAKE_CURRENT_BINARY_DIR}/${target}_${function}.c)
  # Not the global list of languages: a fetched Millrace enables C for itself alone.
  if(NOT CMAKE_C_COMPILER_LOADED)
    string(APPEND source pp)
  endif()
  set(script ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/MillraceEmbed.cmake)
  add_custom_command(OUTPUT ${source}
    COMMAND ${CMAKE_COMMAND} -DOUTPUT=${source} -DFUNCTION=${function} "-DFILES=${ARGN}" -P ${script}
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
    DEPENDS ${ARGN} ${script}
    VERBATIM)
  target_sources(${target} PRIVATE ${source})
  set_source_files_properties(${source} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endfunction()

# millrace_add_plugin(<target> <sources and descriptors>... [TESTS <test files>...])
#
# Builds <target>.so. Each NAME.yaml describes the node or function NAME. TESTS are run by ctest.
function(millrace_add_plugin target)
  cmake_parse_arguments(PARSE_ARGV 1 plugin "" "" TESTS)
  set(sources ${plugin_UNPARSED_ARGUMENTS})
  set(descriptors ${plugin_UNPARSED_ARGUMENTS})
  list(FILTER sources EXCLUDE REGEX "\\.yaml$")
  list(FILTER descriptors INCLUDE REGEX "\\.yaml$")

  add_library(${target} MODULE ${sources})
  millrace_embed(${target} millrace_descriptor ${descriptors})
  target_link_libraries(${target} PRIVATE Millrace::sdk)
  target_link_options(${target} PRIVATE LINKER:--no-undefined)
  set_target_properties(${target} PROPERTIES PREFIX ""
    C_VISIBILITY_PRESET hidden CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
  if(sources MATCHES "\\.(cpp|cc|cxx)(;|$)")
    target_compile_features(${target} PRIVATE cxx_std_20)
  endif()
  # Without a build type CMake does not optimise, and a node would be several times slower than a built-in one.
  target_compile_options(${target} PRIVATE $<$<CONFIG:>:-O2>)

  if(plugin_TESTS)
    add_test(NAME ${target} COMMAND Millrace::millrace test ${plugin_TESTS} --plugin-dir $<TARGET_FILE_DIR:${target}>
      WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  endif()
endfunction()
