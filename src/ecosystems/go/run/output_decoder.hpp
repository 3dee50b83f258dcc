// Decodes what a test binary prints under `-test.v=test2json`.
//
// The testing package starts each of its own lines with byte 0x16, possibly in the middle of a
// test's line. Everything else is output, and is passed on without being split or kept.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>

#include "base/text/excerpt.hpp"
#include "model/run/verdict.hpp"

namespace assay::go {

/// Tests are numbered from 0 as they start.
constexpr int k_no_test = -1;

struct Event {
  enum class Type : std::uint8_t { started, paused, resumed, output, ended };

  Type type;
  int test = k_no_test;
  /// For `started`, the name below the parent, which may hold slashes. For `output`, the bytes.
  /// For `ended`, any message.
  std::string_view text;
  int parent = k_no_test;
  Verdict verdict = Verdict::passed;
  /// Only where events come too late to be timed.
  Duration duration{};
  /// For `resumed`.
  bool starts_over = false;
};

class OutputDecoder {
 public:
  /// With `nests`, a test that starts while another runs is below that one, whatever its name.
  explicit OutputDecoder(std::function<void(const Event&)> emit, bool nests = false)
      : m_emit(std::move(emit)), m_nests(nests) {}

  void feed(std::string_view bytes);
  void finish();

  /// The binary's closing PASS or FAIL, if it got that far.
  [[nodiscard]] std::optional<Verdict> conclusion() const { return m_conclusion; }
  /// The test whose panic ended the output. Go reports it, and its parents, as failed first.
  [[nodiscard]] int panicked() const;
  /// Whether the output ends in the panic for a goroutine that used its test after that had ended.
  [[nodiscard]] bool spoke_too_late() const;
  /// Whether it ends in the panic of -test.timeout.
  [[nodiscard]] bool ran_out_of_time() const;
  [[nodiscard]] bool has_started_any() const { return m_started > 0; }
  [[nodiscard]] bool has_open_tests() const { return !m_open.empty(); }
  [[nodiscard]] std::string last_words() const { return m_since_last_line.text(); }

 private:
  struct Open {
    int test;
    int parent;
    bool paused = false;
    /// It has a twin of the same name, and Go does not say which of them a line is about.
    bool ambiguous = false;
  };
  using OpenTests = std::multimap<std::string, Open, std::less<>>;

  void output(std::string_view bytes);
  void flush_line();
  bool take_line(std::string_view line);
  OpenTests::iterator find(std::string_view name, bool paused);
  void start(std::string_view name);
  bool set_paused(std::string_view name, bool paused);
  bool end(std::string_view report, Verdict verdict);

  std::function<void(const Event&)> m_emit;
  bool m_nests;
  /// A line that began with the marker and is not yet complete.
  std::string m_line;
  OpenTests m_open;
  /// The open tests that are not paused.
  std::set<int> m_running;
  int m_started = 0;
  int m_current = k_no_test;
  std::optional<Verdict> m_conclusion;
  /// For an ambiguous test that has ended, while its twin runs.
  std::map<std::string, std::pair<int, Verdict>, std::less<>> m_ended_twins;
  /// By the parent whose failure would come next: the deepest test of a run of failures.
  std::map<int, int> m_failure_chains;
  int m_last_failed = k_no_test;
  Excerpt m_since_last_line{std::size_t{256} << 10};
};

}  // namespace assay::go
