// spark-submit with the driver, as a child process that answers each line with a line.
#pragma once

#include <sys/types.h>

#include <functional>

#include "base/file.hpp"
#include "base/names.hpp"

namespace millrace::runner {

class DriverProcess {
 public:
  // The paths of two pipes follow `arguments`, as Spark passes no open file on. Throws a Mistake if there is no Spark.
  DriverProcess(Names arguments, const std::string& log);
  DriverProcess(const DriverProcess&) = delete;
  DriverProcess& operator=(const DriverProcess&) = delete;
  ~DriverProcess();

  // Calls `waiting` a few times a second. Throws std::runtime_error if the process ends.
  std::string ask(const std::string& line, const std::function<void()>& waiting);

 private:
  std::string last_words() const;

  File log_;
  Pipe questions_{"a pipe to Spark"};
  Pipe answers_{"a pipe from Spark"};
  pid_t process_ = 0;
};

}  // namespace millrace::runner
