// One case of a test file. docs/testing.md describes them.
#pragma once

#include "runner/commands.hpp"

namespace millrace::runner {

// Gives what went wrong, or nothing.
std::string run_case(const Library& library, const model::Yaml& test, runtime::Options options);

}  // namespace millrace::runner
