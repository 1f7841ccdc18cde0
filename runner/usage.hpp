// The command line's description, in the forms that other programs read.
#pragma once

#include <CLI/App.hpp>
#include <string>

namespace millrace::runner {

std::string man_page(const CLI::App& app);
std::string bash_completion(const CLI::App& app);

}  // namespace millrace::runner
