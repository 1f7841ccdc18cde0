// What the command line says about Spark.
#pragma once

#include "runtime/cluster/cluster.hpp"
#include "runtime/library.hpp"

namespace millrace::runner {

struct SparkCall {
  std::string master = "local[*]";
  std::string shared_folder;
  std::string worker_runner;
  std::string log;
  runtime::PartLimits limits;
  std::optional<std::size_t> memory;  // Of each task.
  Names options;                      // For spark-submit.
};

// The arguments are the driver's: a version, a site, bytes of memory or 0, a wave, an index, and any plugins.
runtime::Outcome run_spark_task(runtime::Library& library, const Names& arguments);

}  // namespace millrace::runner
