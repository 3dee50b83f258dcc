#include "model/run/repeats.hpp"

#include <algorithm>
#include <cctype>

#include "base/text/text.hpp"

namespace assay {
namespace {

/// Times, addresses and random values make each run's text another.
std::string without_numbers(std::string_view text) {
  std::string kept;
  bool is_in_number = false;
  for (const char c : text) {
    const auto byte = static_cast<unsigned char>(c);
    is_in_number = std::isdigit(byte) != 0 || (is_in_number && std::isalnum(byte) != 0);
    kept.append(is_in_number ? 0 : 1, c);
  }
  return kept;
}

Hash signature_of(const TestResult& failure) {
  return Hasher()
      .add(name_of(failure.reason))
      .add(failure.location.file)
      .add(static_cast<std::uint64_t>(failure.location.line))
      .add(without_numbers(failure.message.empty() ? failure.output : failure.message))
      .value();
}

}  // namespace

std::string FailureRate::text() const {
  const double percent =
      100.0 * static_cast<double>(failures) / static_cast<double>(std::max<std::size_t>(runs, 1));
  return fmt::format("{} of {} ({:.3g}%)", failures, count_of(runs, "run"), percent);
}

void RepeatTally::add(TestResult result, std::optional<int> seed) {
  if (!result.cancelled && result.verdict != Verdict::skipped) {
    ++m_repeats.rate.runs;
    m_total += result.duration;
  }
  if (result.cancelled || !is_bad(result.verdict)) {
    const auto rank = [](const TestResult& each) {
      return std::tuple(!each.cancelled, each.verdict, each.flaky);
    };
    if (!m_other || rank(result) > rank(*m_other)) {
      m_other = std::move(result);
    }
    return;
  }
  ++m_repeats.rate.failures;
  const Hash signature = signature_of(result);
  if (const auto known = std::ranges::find(m_signatures, signature); known != m_signatures.end()) {
    ++m_repeats.failures[static_cast<std::size_t>(known - m_signatures.begin())].count;
  } else if (m_signatures.size() < Repeats::k_max_distinct) {
    m_signatures.push_back(signature);
    m_repeats.failures.push_back({.result = std::move(result), .seed = seed});
  }
}

TestResult RepeatTally::result(int at_once) const {
  TestResult whole =
      has_failure() ? m_repeats.failures.front().result : m_other.value_or(TestResult());
  if (m_repeats.rate.runs > 0) {
    auto repeats = std::make_shared<Repeats>(m_repeats);
    repeats->at_once = at_once;
    whole.repeats = std::move(repeats);
    whole.duration = m_total / static_cast<Duration::rep>(m_repeats.rate.runs);
  }
  return whole;
}

}  // namespace assay
