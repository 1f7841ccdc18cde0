#include "runner/spark/driver_process.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <spawn.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <ranges>

#include "model/message.hpp"

namespace millrace::runner {
namespace {

// In a session of its own, so that an interrupt reaches only us, and the driver clears up when it finds us gone.
int spawn(pid_t& process, const std::string& program, Names arguments, const File& log) {
  arguments.insert(arguments.begin(), program);
  std::vector<char*> words(std::from_range,
                           arguments | std::views::transform([](std::string& word) { return word.data(); }));
  words.push_back(nullptr);
  posix_spawn_file_actions_t files;
  ::posix_spawn_file_actions_init(&files);
  ::posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  for (const int output : {STDOUT_FILENO, STDERR_FILENO})
    ::posix_spawn_file_actions_adddup2(&files, log.descriptor(), output);
  posix_spawnattr_t attributes;
  ::posix_spawnattr_init(&attributes);
  sigset_t none;
  ::sigemptyset(&none);
  ::posix_spawnattr_setsigmask(&attributes, &none);
  ::posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGMASK);
  const int error = ::posix_spawnp(&process, program.c_str(), &files, &attributes, words.data(), environ);
  ::posix_spawnattr_destroy(&attributes);
  ::posix_spawn_file_actions_destroy(&files);
  return error;
}

File open_log(const std::string& path) {
  if (path.empty()) return File::temporary();
  File log(::open(path.c_str(), O_RDWR | O_CREAT | O_APPEND | O_CLOEXEC, DEFFILEMODE), path);
  if (!log) throw_errno("write", path);
  return log;
}

}  // namespace

DriverProcess::DriverProcess(Names arguments, const std::string& log) : log_(open_log(log)) {
  for (const File* const end : {&questions_.reader, &answers_.writer})
    arguments.push_back(fmt::format("/proc/{}/fd/{}", ::getpid(), end->descriptor()));
  const char* const home = std::getenv("SPARK_HOME");
  const std::string program =
      home != nullptr && *home != '\0' ? home + std::string("/bin/spark-submit") : "spark-submit";
  if (const int error = spawn(process_, program, std::move(arguments), log_); error != 0) {
    throw model::Mistake("--engine spark",
                         fmt::format("cannot start {}: {}; install Apache Spark, and put it on PATH or set SPARK_HOME",
                                     program, std::generic_category().message(error)));
  }
}

DriverProcess::~DriverProcess() {
  if (process_ == 0) return;
  std::ignore = ::write(questions_.writer.descriptor(), "\n", 1);
  ::waitpid(process_, nullptr, 0);
}

std::string DriverProcess::ask(const std::string& line, const std::function<void()>& waiting) {
  constexpr int kMilliseconds = 200;
  write_all(questions_.writer.descriptor(), line + '\n', questions_.writer.name());
  std::string answer;
  while (!answer.ends_with('\n')) {
    if (pollfd ready{answers_.reader.descriptor(), POLLIN, 0}; ::poll(&ready, 1, kMilliseconds) > 0) {
      answer += answers_.reader.read(1);
    } else if (process_ == 0 || ::waitpid(process_, nullptr, WNOHANG) != 0) {
      process_ = 0;
      throw std::runtime_error("spark-submit has ended, saying:\n" + last_words());
    } else {
      waiting();
    }
  }
  return answer;
}

// Its errors if it names any, without the frames of Java's stack.
std::string DriverProcess::last_words() const {
  constexpr std::size_t kLines = 6;
  std::string end(std::min<std::uint64_t>(log_.size(), 64 << 10), '\0');
  log_.read_at(end, log_.size() - end.size());
  Names lines;
  for (const auto line : end | std::views::split('\n')) {
    const std::string_view text(line);
    if (!text.empty() && !text.starts_with('\t') && !text.contains(" INFO ")) lines.push_back("  " + printable(text));
  }
  const auto is_error = [](const std::string& line) { return line.contains("Error") || line.contains("Exception"); };
  if (std::ranges::any_of(lines, is_error)) std::erase_if(lines, std::not_fn(is_error));
  return fmt::to_string(fmt::join(std::span(lines).last(std::min(lines.size(), kLines)), "\n"));
}

}  // namespace millrace::runner
