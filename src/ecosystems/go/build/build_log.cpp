#include "ecosystems/go/build/build_log.hpp"

#include "base/text/json.hpp"
#include "base/text/line_cutter.hpp"

namespace assay::go {
namespace {

Result<BuiltBinary> binary_in(std::string_view output) {
  auto words = split(output, '\0');
  const auto start = words.front().rfind("/go-build");
  // Nothing is started for a package that has no tests.
  if (words.size() < 2) {
    return BuiltBinary();
  }
  if (start == std::string_view::npos) {
    return fail("go test built no test binary:\n{}", trim(output));
  }
  // After the last argument comes the go command's own "ok" line.
  return BuiltBinary{.path = std::string(words.front().substr(start + 1)),
                     .flags = {words.begin() + 1, words.end() - 1}};
}

/// Drops the `# package` headings, and the `WORK=` line that `-work` adds.
std::string without_noise(std::string_view text) {
  Strings lines;
  for (const auto line : split_lines(text)) {
    if (!line.starts_with("# ") && !line.starts_with("WORK=")) {
      lines.emplace_back(line);
    }
  }
  return std::string(trim(join(lines, "\n")));
}

}  // namespace

void BuildLog::feed(std::string_view bytes) {
  cut_lines(m_unread, bytes, k_max_file_size, std::bind_front(&BuildLog::take_line, this));
}

std::string BuildLog::remarks() const {
  return without_noise(m_remarks.text() + m_unread);
}

void BuildLog::take_build_output(const std::string& package, const std::string& text) {
  if (m_reader == nullptr) {
    m_build_outputs[package] += text;
    return;
  }
  for (const std::string_view line : split_lines(text)) {
    m_reader->take(package, line);
  }
}

void BuildLog::take_line(std::string_view line) {
  const auto event = Json::parse(line);
  if (!event) {
    m_remarks.append(line);
    return;
  }
  const std::string action = (*event)["Action"].text();
  const std::string package = (*event)["Package"].text();
  if (action == "build-output") {
    take_build_output((*event)["ImportPath"].text(), (*event)["Output"].text());
  } else if (action == "output") {
    m_outputs[package] += (*event)["Output"].text();
  } else if (action == "pass" || action == "skip") {
    m_listener(package, binary_in(m_outputs[package]));
  } else if (action == "fail" && (*event)["FailedBuild"].exists()) {
    // The failed build may be a dependency's. Before Go 1.24, the message is among the remarks.
    const std::string failed = (*event)["FailedBuild"].text();
    m_listener(package, fail("{}", without_noise(m_reader == nullptr ? m_build_outputs[failed]
                                                                     : m_reader->message(failed))));
  } else if (action == "fail") {
    m_remarks.append(m_outputs[package]);
  }
}

}  // namespace assay::go
