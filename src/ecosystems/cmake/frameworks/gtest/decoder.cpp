#include "ecosystems/cmake/frameworks/gtest/decoder.hpp"

#include <algorithm>
#include <array>

namespace assay::cmake {
namespace {

constexpr std::string_view k_run = "[ RUN      ] ";
constexpr std::string_view k_passed = "[       OK ] ";
constexpr std::string_view k_failed = "[  FAILED  ] ";
constexpr std::string_view k_skipped = "[  SKIPPED ] ";
constexpr std::string_view k_program = "[==========] ";
constexpr std::string_view k_heading = "[----------] ";
constexpr std::array k_marks{k_run, k_passed, k_failed, k_skipped, k_program, k_heading};
constexpr std::size_t k_max_line = std::size_t{1} << 20;

/// Where a mark starts, or could start once more bytes come.
std::size_t find_mark(std::string_view text, std::size_t from) {
  for (auto at = text.find('[', from); at != std::string_view::npos; at = text.find('[', at + 1)) {
    const std::string_view start = text.substr(at, k_run.size());
    if (std::ranges::any_of(k_marks, [&](auto mark) { return mark.starts_with(start); })) {
      return at;
    }
  }
  return text.size();
}

}  // namespace

void GTestDecoder::feed(std::string_view bytes) {
  m_unread += bytes;
  std::string_view rest = m_unread;
  for (std::size_t plain = 0;;) {
    const std::size_t mark = find_mark(rest, plain);
    output(rest.substr(0, mark));
    rest.remove_prefix(mark);
    const auto end = rest.substr(0, k_max_line).find('\n');
    if (end == std::string_view::npos && rest.size() < k_max_line) {
      break;
    }
    const bool is_taken =
        end != std::string_view::npos &&
        take_line(rest.substr(0, k_run.size()), rest.substr(k_run.size(), end - k_run.size()));
    rest.remove_prefix(is_taken ? end + 1 : 0);
    plain = is_taken ? 0 : 1;
  }
  m_unread.erase(0, m_unread.size() - rest.size());
}

void GTestDecoder::finish() {
  output(m_unread);
  m_unread.clear();
}

void GTestDecoder::output(std::string_view bytes) {
  if (!bytes.empty()) {
    m_listener.on_output(bytes);
    m_interlude.append(m_test ? "" : bytes);
  }
}

bool GTestDecoder::take_line(std::string_view mark, std::string_view text) {
  if (m_test) {
    return (mark == k_passed && end_test(Verdict::passed, text)) ||
           (mark == k_failed && end_test(Verdict::failed, text)) ||
           (mark == k_skipped && end_test(Verdict::skipped, text));
  }
  if (mark == k_run && m_listener.on_start(text)) {
    review_interlude();
    m_test = text;
    m_in_global_set_up = false;
    m_has_begun = true;
    return true;
  }
  if (mark == k_heading) {
    take_heading(text);
  } else if (mark == k_program) {
    review_interlude();
    m_has_ended = contains(text, " ran.");
    m_has_begun = m_has_begun || !m_has_ended;
  }
  // The closing summary repeats the verdicts.
  return mark == k_heading || mark == k_program || m_has_ended;
}

bool GTestDecoder::end_test(Verdict verdict, std::string_view text) {
  if (!m_test || !consume(text, *m_test) ||
      !(text.empty() || text.starts_with(" (") || text.starts_with(", where "))) {
    return false;
  }
  m_test.reset();
  const std::string& failure = m_failed_set_up.empty() ? m_failed_global_set_up : m_failed_set_up;
  if (verdict == Verdict::skipped && !failure.empty()) {
    m_listener.on_end(TestResult::errored(Reason::not_run, "its set-up failed: " + failure));
  } else {
    m_listener.on_end({.verdict = verdict});
  }
  return true;
}

/// "2 tests from Suite", the same with " (3 ms total)", or a line about the global environment.
void GTestDecoder::take_heading(std::string_view text) {
  m_skipped_everything |= m_in_global_set_up && text.ends_with("tear-down") &&
                          contains(m_interlude.text(), ": Skipped");
  review_interlude();
  m_in_global_set_up = text.ends_with("set-up.");
  m_failed_set_up.clear();
  constexpr std::string_view k_from = " from ";
  const auto from = text.find(k_from);
  const std::string_view suite = from == std::string_view::npos || text.ends_with(" ms total)")
                                     ? ""
                                     : text.substr(from + k_from.size());
  m_suite = suite.substr(0, suite.find(", where "));
}

void GTestDecoder::review_interlude() {
  if (const std::string text = m_interlude.text(); contains(text, ": Failure\n")) {
    m_failed_suite = !m_failed_outside_tests || m_failed_suite == m_suite ? m_suite : "";
    m_failed_outside_tests = true;
    (m_in_global_set_up ? m_failed_global_set_up : m_failed_set_up) = trim(text);
  }
  m_interlude.clear();
}

}  // namespace assay::cmake
