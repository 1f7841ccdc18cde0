// The man page and the shell completion.
#include "runner/usage.hpp"

#include <fmt/format.h>

#include <CLI/CLI.hpp>

namespace millrace::runner {
namespace {

// The empty glyph in front keeps a line that starts with a dot from being a request.
std::string roff(std::string_view text) {
  std::string escaped = "\\&";
  for (const char letter : text) {
    if (letter == '\\' || letter == '-') escaped += '\\';
    escaped += letter == '\\' ? 'e' : letter;
  }
  return escaped;
}

// One without a group is hidden.
std::vector<const CLI::App*> commands_of(const CLI::App& app) {
  return app.get_subcommands([](const CLI::App* command) { return !command->get_group().empty(); });
}

std::vector<std::string> flags_of(const CLI::Option& option) {
  std::vector<std::string> flags;
  for (const std::string& name : option.get_snames()) flags.push_back("-" + name);
  for (const std::string& name : option.get_lnames()) flags.push_back("--" + name);
  return flags;
}

std::string man_options(const CLI::App& command) {
  std::string text;
  for (const CLI::Option* option : command.get_options()) {
    if (option == command.get_help_ptr() && command.get_parent() != nullptr) continue;
    const bool has_value = option->nonpositional() && option->get_items_expected_max() > 0;
    text += fmt::format(".TP\n.B {}\n{}\n", roff(option->get_name(true, true) + (has_value ? " VALUE" : "")),
                        roff(option->get_description()));
  }
  return text;
}

std::string words_after(const CLI::App& command) {
  std::vector<std::string> words;
  for (const CLI::App* inner : commands_of(command)) words.push_back(inner->get_name());
  for (const CLI::Option* option : command.get_options()) words.append_range(flags_of(*option));
  return fmt::to_string(fmt::join(words, " "));
}

}  // namespace

std::string man_page(const CLI::App& app) {
  std::string page = fmt::format(
      ".TH {0} 1 \"\" \"{1}\"\n.SH NAME\n{0} \\- {2}\n.SH SYNOPSIS\n.B {0}\n.I command\n.RI [ options ]\n"
      ".SH OPTIONS\n{3}.SH COMMANDS\n",
      app.get_name(), app.version(), roff(app.get_description()), man_options(app));
  for (const CLI::App* command : commands_of(app))
    page += fmt::format(".SS {}\n{}\n{}", roff(command->get_name()), roff(command->get_description()),
                        man_options(*command));
  return page + fmt::format(".SH NOTES\n{}\n", roff(app.get_footer()));
}

std::string bash_completion(const CLI::App& app) {
  std::string cases;
  for (const CLI::App* command : commands_of(app))
    cases += fmt::format("      {}) words='{}' ;;\n", command->get_name(), words_after(*command));
  return fmt::format(R"(_{0}() {{
  local words=
  if ((COMP_CWORD == 1)); then
    words='{1}'
  elif [[ $2 == -* ]]; then
    case ${{COMP_WORDS[1]}} in
{2}    esac
  fi
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$2")
}}
complete -o default -F _{0} {0}
)",
                     app.get_name(), words_after(app), cases);
}

}  // namespace millrace::runner
