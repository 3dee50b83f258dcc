// Decodes what a test binary prints for benchmarks under `-test.v=test2json`.
//
// A benchmark that goes well gets no PASS. Its report is the line of numbers, which may come after
// text without a newline, and which Go follows with a NAME line of its own.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "model/bench/measurement.hpp"
#include "model/run/verdict.hpp"

namespace assay::go {

struct BenchEvent {
  enum class Type : std::uint8_t { started, output, measured, ended };

  Type type;
  /// For `output`, the bytes. Otherwise a full name.
  std::string_view text;
  Sample sample;
  /// Of one that has ended: failed or skipped.
  Verdict verdict = Verdict::failed;
};

class BenchDecoder {
 public:
  explicit BenchDecoder(std::function<void(const BenchEvent&)> emit) : m_emit(std::move(emit)) {}

  void feed(std::string_view bytes);
  void finish();

  /// The binary's closing PASS or FAIL, if it got that far.
  [[nodiscard]] std::optional<Verdict> conclusion() const { return m_conclusion; }

 private:
  void take_line(std::string_view line);
  void take_text(std::string_view line);
  bool take_frame(std::string_view frame);

  std::function<void(const BenchEvent&)> m_emit;
  std::string m_unread;
  /// Of the benchmark that started last.
  std::string m_name;
  std::optional<Sample> m_sample;
  std::optional<Verdict> m_conclusion;
};

}  // namespace assay::go
