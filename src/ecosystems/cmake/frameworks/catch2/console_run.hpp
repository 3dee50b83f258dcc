#pragma once

#include "base/text/excerpt.hpp"
#include "interfaces/launch.hpp"

namespace assay::cmake {

/// Whether a source redirects a descriptor, or forks and exits. The XML reporter gives `std::cout`
/// and `std::cerr` buffers of its own: their text then never reaches a descriptor, and version 2
/// frees them before a child's `exit` flushes them.
bool needs_real_streams(std::string_view source, int version);

/// Judges one case or section that runs alone, with the console reporter.
class ConsoleRun final : public Decoder {
 public:
  ConsoleRun(const Node& test, int version, bool accepts_skips, EventSink& events);

  void feed(std::string_view bytes) override;
  Conclusion finish(const Exit& exit) override;

 private:
  int m_version;
  bool m_accepts_skips;
  EventSink& m_events;
  /// The test, and then the sections and the case around it.
  std::vector<TestRef> m_path;
  Excerpt m_output{k_max_message};
};

}  // namespace assay::cmake
