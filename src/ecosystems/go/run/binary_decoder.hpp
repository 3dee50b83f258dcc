// Follows one process of a test binary, and says how it ended.
#pragma once

#include <functional>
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
    /// Set if its -test.timeout only stands in for the limit of each test. Called if that ends it,
    /// with whether any function had ended by then.
    std::function<void(bool)> on_early_deadline;
  };

  BinaryDecoder(EventTranslator translator, Facts facts);

  void feed(std::string_view bytes) override { m_output.feed(bytes); }
  Conclusion finish(const Exit& exit) override;

 private:
  void take(const Event& event);
  Conclusion conclude_unheard(const Exit& exit);
  Conclusion judge_by_exit(const Exit& exit);

  Facts m_facts;
  EventTranslator m_translator;
  VerdictHolder m_holder;
  OutputDecoder m_output;
  std::set<std::string> m_heard_functions;
  std::set<int> m_function_numbers;
  bool m_has_ended_function = false;
  bool m_has_failure = false;
};

}  // namespace assay::go
