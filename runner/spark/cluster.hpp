// Apache Spark as a cluster. driver.py is the other side.
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <set>

#include "runner/spark/calls.hpp"
#include "runner/spark/driver_process.hpp"
#include "runner/temporary_folder.hpp"

namespace millrace::runner {

class SparkCluster : public runtime::Cluster {
 public:
  SparkCluster(const runtime::Library& library, SparkCall call, std::filesystem::path job_folder);

  void connect(runtime::Observer& observer) override;
  runtime::Site& site() override { return site_.value(); }
  std::size_t cores() const override { return cores_; }
  void run(const runtime::Wave& wave, const std::function<void()>& waiting) override;
  void forget() override { forgets_ = true; }
  void fetch(const std::string& url) override;
  void store(const Names& urls) override;

 private:
  void make_site();
  nlohmann::json greeting() const;
  void ask(const nlohmann::json& question, const std::function<void()>& waiting = [] {});

  const runtime::Library& library_;
  SparkCall call_;
  std::filesystem::path job_folder_;
  std::optional<TemporaryFolder> folder_;
  std::optional<runtime::Site> site_;
  std::optional<DriverProcess> driver_;
  std::size_t cores_ = 0;
  bool forgets_ = false;
  std::set<std::string> fetched_;
};

}  // namespace millrace::runner
