/* A plugin whose tables are wrong in the way that the environment variable FLAW names. */
#include <millrace/abi.h>
#include <stdlib.h>
#include <string.h>

static bool has(const char* flaw) {
  const char* chosen = getenv("FLAW");
  return chosen != nullptr && strcmp(chosen, flaw) == 0;
}

static void* bind(mr_context* context, const mr_binding* binding) {
  (void)context;
  (void)binding;
  return nullptr;
}

const mr_plugin* millrace_plugin(void) {
  static mr_node node = {sizeof(mr_node), "odd", "{node: odd, help: Odd., outputs: {main: {}}}", .bind = bind};
  static const mr_node* const nodes[] = {&node};
  static mr_plugin plugin = {sizeof(mr_plugin), MR_ABI_VERSION, nodes, 1, nullptr, 0};
  if (has("newer")) ++plugin.abi_version;
  if (has("sizeless")) plugin.size = 0;
  if (has("clash")) node.name = "csv_input";
  if (has("misnamed")) node.name = "even";
  if (has("undescribed")) node.descriptor = nullptr;
  if (has("descriptor")) node.descriptor = "node: odd\nhelp: Odd.\noutputs: {main: {}}\nparameters: {a: {kind: txet}}";
  return &plugin;
}
