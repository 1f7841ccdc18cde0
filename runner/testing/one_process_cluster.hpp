// Runs the tasks of a cluster one after the other, in tiny parts, so that every test case is also one of distribution.
#pragma once

#include <map>

#include "runner/temporary_folder.hpp"
#include "runtime/cluster/cluster.hpp"
#include "runtime/library.hpp"

namespace millrace::runner {

class OneProcessCluster : public runtime::Cluster {
 public:
  explicit OneProcessCluster(const runtime::Library& library) : library_(library) {
    limits = {.size = 32, .count = 12};
  }

  void connect(runtime::Observer& /*observer*/) override {}
  runtime::Site& site() override { return site_; }
  std::size_t cores() const override { return 3; }
  void run(const runtime::Wave& wave, const std::function<void()>& waiting) override;
  void forget() override { sent_.clear(); }
  void fetch(const std::string& url) override;
  void store(const Names& urls) override { fetch(urls.front()); }

 private:
  const runtime::Library& library_;
  TemporaryFolder folder_;
  runtime::Site site_{folder_.path()};
  std::map<runtime::TaskName, Names> sent_;  // By wave and receiver.
};

}  // namespace millrace::runner
