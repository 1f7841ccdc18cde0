// What libFuzzer calls. A target takes any bytes, and throws std::logic_error if a promise is broken.
#pragma once

#include <map>
#include <string>
#include <string_view>

namespace millrace::test {

using FuzzTarget = void (*)(std::string_view);

// By the names of their folders under inputs/.
const std::map<std::string, FuzzTarget>& fuzz_targets();

}  // namespace millrace::test
