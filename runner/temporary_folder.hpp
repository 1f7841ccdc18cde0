// A folder that is private to the user, and is removed with all that it holds.
#pragma once

#include <filesystem>

#include "base/file.hpp"

namespace millrace::runner {

class TemporaryFolder {
 public:
  // Its path begins with `stem`. `name` is for the message if it cannot be made.
  TemporaryFolder(const std::filesystem::path& stem, std::string_view name) : path_(stem.string() + "-XXXXXX") {
    if (::mkdtemp(path_.data()) == nullptr) throw_errno("write", name);
  }
  TemporaryFolder()
      : TemporaryFolder(std::filesystem::temp_directory_path() / "millrace", "a temporary folder (see TMPDIR)") {}
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }

  std::filesystem::path path() const { return path_; }

 private:
  std::string path_;
};

}  // namespace millrace::runner
