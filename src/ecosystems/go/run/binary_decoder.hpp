// Follows one process of a test binary, and says how it ended.
#pragma once

#include <functional>
#include <map>
#include <set>
#include <string>

#include "ecosystems/go/run/event_translator.hpp"
#include "ecosystems/go/run/verdict_holder.hpp"

namespace assay::go {

class BinaryDecoder final : public Decoder {
 public:
  struct Facts {
    const Batch& batch;
    EventSink& events;
    VerdictHolder::Habits habits;
    /// Its -test.testlogfile, which shows how far `m.Run` got. Empty if it has none.
    std::string log;
    /// Its -test.timeout, if that only stands in for the limit of each test. It says nothing when
    /// it passes, so the batch then starts over with a command that leaves out the functions given.
    Duration deadline{};
    std::function<Command(const Strings&)> command_without_deadline;
  };

  BinaryDecoder(EventTranslator translator, Facts facts);

  void feed(std::string_view bytes) override { m_output.feed(bytes); }
  Conclusion finish(const Exit& exit) override;

 private:
  void take(const Event& event);
  OutputDecoder make_output();
  Conclusion conclude_unheard(const Exit& exit);
  Conclusion judge_by_exit(const Exit& exit);

  Facts m_facts;
  EventTranslator m_translator;
  VerdictHolder m_holder;
  OutputDecoder m_output;
  std::set<std::string> m_heard_functions;
  /// The names and starts of the functions that have not ended.
  std::map<int, std::pair<std::string, Clock::time_point>> m_open_functions;
  /// Those that took most of the deadline. They may run for as long as it allows.
  Strings m_long_functions;
  bool m_has_failure = false;
};

}  // namespace assay::go
