# The script behind millrace_embed(). What it writes is both C and C++.
set(body "")
foreach(file IN LISTS FILES)
  get_filename_component(name "${file}" NAME_WLE)
  file(READ "${file}" bytes HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${bytes}")
  string(APPEND body "  if (strcmp(name, \"${name}\") == 0) return \"${bytes}\";\n")
endforeach()
file(WRITE "${OUTPUT}" "#include <string.h>
#ifdef __cplusplus
extern \"C\"
#endif
const char* ${FUNCTION}(const char* name) {
${body}  (void)name;
  return NULL;
}
")
