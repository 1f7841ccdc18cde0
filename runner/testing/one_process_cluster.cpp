#include "runner/testing/one_process_cluster.hpp"

#include <ranges>

#include "runtime/cluster/frames.hpp"
#include "runtime/cluster/task.hpp"

namespace millrace::runner {

// Backwards, since nothing may depend on the order of tasks or of mail.
void OneProcessCluster::run(const runtime::Wave& wave, const std::function<void()>& /*waiting*/) {
  for (const std::size_t index : std::views::iota(0UZ, wave.tasks) | std::views::reverse) {
    const File mail = File::temporary();
    for (const auto [earlier, first] : wave.mail) {
      for (const std::string& block : sent_[{earlier, index - first}]) runtime::write_frame(mail, earlier, block);
    }
    runtime::write_frame(mail, runtime::kEndOfMail, "");
    const File sent = File::temporary();
    run_task(library_, site_, {wave.number, index}, mail.reopen(), sent);
    const File written = sent.reopen();
    runtime::FrameReader frames(written);
    while (const std::optional<std::uint64_t> receiver = frames.next())
      sent_[{wave.number, *receiver}].emplace_back(frames.bytes());
  }
}

void OneProcessCluster::fetch(const std::string& url) { throw model::Mistake(url, "a test cannot reach a URL"); }

}  // namespace millrace::runner
