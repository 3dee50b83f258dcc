#include "ecosystems/go/gotest/gotest_decoder.hpp"

#include "base/fs/paths.hpp"
#include "base/quantities.hpp"
#include "base/text/json.hpp"
#include "base/text/line_cutter.hpp"

namespace assay::go {

GotestDecoder::GotestDecoder(std::function<void(const Event&)> emit)
    : m_decoder([this, emit = std::move(emit)](Event event) {
        event.duration = m_elapsed;
        emit(event);
      }) {}

void GotestDecoder::feed(std::string_view bytes) {
  cut_lines(m_line, bytes, k_max_file_size, std::bind_front(&GotestDecoder::take_line, this));
}

void GotestDecoder::finish() {
  take_line(m_line);
  m_decoder.finish();
}

void GotestDecoder::frame(std::string_view start, std::string_view test, std::string_view end) {
  m_decoder.feed(fmt::format("\x16{}{}{}\n", start, test, end));
}

void GotestDecoder::take_output(const std::string& test, std::string_view text) {
  if (trim(text).starts_with("=== ") || trim(text).starts_with("--- ")) {
    return;
  }
  m_saw_panic = m_saw_panic || text.starts_with("panic: ");
  if (test.empty()) {
    m_remarks.append(text);
  }
  frame("=== NAME  ", test);
  m_decoder.feed(text);
}

void GotestDecoder::take_line(const std::string& line) {
  const Json event = Json::parse(line).value_or(Json());
  const std::string action = event["Action"].text();
  const std::string test = event["Test"].text();
  m_elapsed = reported_seconds(event["Elapsed"].number());
  if (action.empty() || action.ends_with("output")) {
    take_output(test, action.empty() ? line : event["Output"].text());
  } else if (test.empty()) {
    return;
  } else if (action == "run") {
    m_saw_test = true;
    frame("=== RUN   ", test);
  } else if (action == "pause" || action == "cont") {
    frame(action == "pause" ? "=== PAUSE " : "=== CONT  ", test);
  } else if (action == "pass" || action == "fail") {
    frame(action == "pass" ? "--- PASS: " : "--- FAIL: ", test, " (0s)");
  } else if (action == "skip") {
    frame("--- SKIP: ", test, " (0s)");
  }
}

std::map<std::string, std::string> inputs_in_triage(std::string_view output) {
  std::map<std::string, std::string> inputs;
  std::string name;
  for (std::string_view line : split_lines(output)) {
    if (consume(line, "  file: ")) {
      name = join_path(name_of(parent_of(line)), name_of(line));
    } else if (consume(line, "  input: ")) {
      inputs[name] = line;
    }
  }
  return inputs;
}

}  // namespace assay::go
