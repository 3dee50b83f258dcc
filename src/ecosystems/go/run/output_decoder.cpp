#include "ecosystems/go/run/output_decoder.hpp"

#include <algorithm>
#include <array>

#include "base/text/regex.hpp"
#include "base/text/text.hpp"

namespace assay::go {
namespace {

constexpr char k_marker = '\x16';
constexpr std::size_t k_max_line = std::size_t{1} << 20;

}  // namespace

void OutputDecoder::feed(std::string_view bytes) {
  while (!bytes.empty()) {
    if (m_line.empty()) {
      const std::size_t plain = std::min(bytes.find(k_marker), bytes.size());
      output(bytes.substr(0, plain));
      m_line = bytes.substr(plain, 1);
      bytes.remove_prefix(plain + m_line.size());
      continue;
    }
    const std::size_t end = std::min(bytes.find_first_of("\n\x16"), bytes.size());
    m_line += bytes.substr(0, end);
    bytes.remove_prefix(end);
    if (m_line.size() <= k_max_line && bytes.starts_with('\n') &&
        take_line(std::string_view(m_line).substr(1))) {
      bytes.remove_prefix(1);
      m_line.clear();
      m_since_last_line.clear();
    } else if (m_line.size() > k_max_line || !bytes.empty()) {
      flush_line();
    }
  }
}

void OutputDecoder::finish() {
  flush_line();
}

void OutputDecoder::flush_line() {
  output(m_line);
  m_line.clear();
}

void OutputDecoder::output(std::string_view bytes) {
  if (!bytes.empty()) {
    m_since_last_line.append(bytes);
    m_emit({.type = Event::Type::output, .test = m_current, .text = bytes});
  }
}

bool OutputDecoder::take_line(std::string_view line) {
  if (line == "PASS" || line == "FAIL") {
    m_conclusion = line == "PASS" ? Verdict::passed : Verdict::failed;
    m_current = k_no_test;
    m_failure_chains.clear();
    return true;
  }
  if (consume(line, "=== RUN   ")) {
    start(line);
    return true;
  }
  if (consume(line, "=== NAME  ")) {
    const auto named = find(trim(line), false);
    m_current = named == m_open.end() ? k_no_test : named->second.test;
    m_failure_chains.erase(m_current);
    return true;
  }
  if (consume(line, "=== PAUSE ")) {
    return set_paused(line, true);
  }
  if (consume(line, "=== CONT  ")) {
    return set_paused(line, false);
  }
  constexpr std::array k_endings{std::pair{"--- PASS: ", Verdict::passed},
                                 std::pair{"--- FAIL: ", Verdict::failed},
                                 std::pair{"--- SKIP: ", Verdict::skipped}};
  line = trim(line);
  for (const auto& [prefix, verdict] : k_endings) {
    if (consume(line, prefix)) {
      return end(line, verdict);
    }
  }
  return line.starts_with("=== ATTR ") || line.starts_with("=== ARTIFACTS ");
}

OutputDecoder::OpenTests::iterator OutputDecoder::find(std::string_view name, bool paused) {
  const auto [first, last] = m_open.equal_range(name);
  auto found = m_open.end();
  for (auto open = first; open != last; ++open) {
    // A test can run another of its own name, which then ends first.
    if (open->second.paused == paused && (found == m_open.end() || (m_nests && !paused))) {
      found = open;
    }
  }
  return found;
}

/// A slash need not separate two tests: the parent is the deepest running test that fits.
void OutputDecoder::start(std::string_view name) {
  int parent = k_no_test;
  std::string_view own = name;
  for (auto slash = name.rfind('/'); slash != std::string_view::npos && slash > 0;
       slash = name.rfind('/', slash - 1)) {
    if (const auto open = find(name.substr(0, slash), false); open != m_open.end()) {
      parent = open->second.test;
      own = name.substr(slash + 1);
      break;
    }
  }
  if (m_nests && parent == k_no_test && !m_running.empty()) {
    parent = *m_running.rbegin();
  }
  m_current = m_started++;
  m_running.insert(m_current);
  m_conclusion.reset();
  m_open.emplace(name, Open{.test = m_current, .parent = parent});
  m_emit({.type = Event::Type::started, .test = m_current, .text = own, .parent = parent});
}

bool OutputDecoder::set_paused(std::string_view name, bool paused) {
  const auto open = find(name, !paused);
  if (open == m_open.end()) {
    return false;
  }
  open->second.paused = paused;
  if (!paused && m_open.count(name) > 1) {
    const auto [first, last] = m_open.equal_range(name);
    std::for_each(first, last, [](auto& twin) { twin.second.ambiguous = true; });
  }
  m_current = open->second.test;
  if (paused) {
    m_running.erase(m_current);
  } else {
    m_running.insert(m_current);
  }
  m_emit({.type = paused ? Event::Type::paused : Event::Type::resumed, .test = m_current});
  return true;
}

bool OutputDecoder::end(std::string_view report, Verdict verdict) {
  const std::string_view name = report.substr(0, report.rfind(" ("));
  const auto found = find(name, false);
  if (found == m_open.end()) {
    return false;
  }
  const Open open = m_open.extract(found).mapped();
  m_running.erase(open.test);
  // Go names the test before each log, but not before plain prints.
  m_current = m_running.empty() ? k_no_test : *m_running.rbegin();
  const auto chain = m_failure_chains.extract(open.test);
  if (verdict == Verdict::failed) {
    // What follows is an example's difference, or the panic of the test that began the chain.
    m_current = m_failure_chains[open.parent] = chain ? chain.mapped() : open.test;
    m_last_failed = open.test;
  }
  if (open.ambiguous) {
    const auto [twin, is_first] = m_ended_twins.try_emplace(std::string(name), open.test, verdict);
    if (is_first) {
      return true;
    }
    // Neither may get the other's pass.
    const auto [twin_test, twin_verdict] = m_ended_twins.extract(twin).mapped();
    verdict = std::max(verdict, twin_verdict) == Verdict::passed ? std::min(verdict, twin_verdict)
                                                                 : std::max(verdict, twin_verdict);
    m_emit({.type = Event::Type::ended, .test = twin_test, .verdict = verdict});
  }
  m_emit({.type = Event::Type::ended, .test = open.test, .verdict = verdict});
  return true;
}

bool OutputDecoder::spoke_too_late() const {
  static const Regex late(R"((?m)^panic: \w+ in goroutine after .* has completed)");
  return late.found_in(m_since_last_line.text());
}

bool OutputDecoder::ran_out_of_time() const {
  return contains(m_since_last_line.text(), "panic: test timed out after ");
}

int OutputDecoder::panicked() const {
  const std::string text = m_since_last_line.text();
  // An example is reported in full before its panic is raised again.
  if (contains(text, "\ntesting.(*InternalExample).processRunResult(")) {
    return m_last_failed;
  }
  const auto chain = m_failure_chains.find(k_no_test);
  const auto panic = text.find("panic: ");
  const auto stack = text.find("\ngoroutine ", panic);
  if (chain == m_failure_chains.end() || panic == std::string::npos) {
    return k_no_test;
  }
  if (stack == std::string::npos) {
    return contains(text, " [recovered") ? chain->second : k_no_test;  // GOTRACEBACK=none
  }
  // Only a panic that the testing package caught and raised again has been reported.
  const std::string_view frames =
      std::string_view(text).substr(stack, text.find("\n\n", stack) - stack);
  const bool was_reported =
      contains(frames, "\ntesting.tRunner.func1") || contains(frames, "\ntesting.fRunner.func1");
  return was_reported ? chain->second : k_no_test;
}

}  // namespace assay::go
