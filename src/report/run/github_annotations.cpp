#include "report/run/github_annotations.hpp"

#include "base/fs/paths.hpp"
#include "base/text/excerpt.hpp"
#include "base/text/unicode.hpp"
#include "report/run/diff.hpp"
#include "report/run/failure_digest.hpp"

namespace assay {
namespace {

/// GitHub shows ten for a step, and keeps the others only in the log.
constexpr std::size_t k_max_annotations = 50;
constexpr std::size_t k_max_annotation_size = 4000;

std::string command_data(std::string_view text) {
  return replace_all(replace_all(printable_block(text), "%", "%25"), "\n", "%0A");
}

std::string command_property(std::string_view text) {
  return replace_all(replace_all(command_data(printable(text)), ":", "%3A"), ",", "%2C");
}

std::string annotation_of(const TestResult& result) {
  std::string text(trim(result.message.empty() ? result.output : result.message));
  return result.comparison ? text + "\n\n" + diff_of(*result.comparison) : text;
}

}  // namespace

void GitHubAnnotations::on_begin() {
  m_write(fmt::format("::stop-commands::{}\n", m_secret));
}

void GitHubAnnotations::on_result(const Node& node, const TestResult& result, bool counted) {
  if (result.cancelled || (!counted && result.message.empty())) {
    return;
  }
  if (result.flaky) {
    add(m_warnings, "warning", "FLAKY", node,
        result.earlier_failures.empty() ? result : result.earlier_failures.front());
  } else if (is_bad(result.verdict) && !result.fails_run()) {
    add(m_warnings, "warning", "QUARANTINED", node, result);
  } else if (is_bad(result.verdict)) {
    add(m_errors, "error", label_of(result), node, result);
  }
}

void GitHubAnnotations::add(std::set<std::string>& causes, std::string_view level,
                            std::string_view label, const Node& node, const TestResult& result) {
  const auto& [file, line, end_line] = result.location;
  const bool is_shared = result.reason == Reason::build || result.reason == Reason::not_run;
  if (causes.size() == k_max_annotations ||
      !causes.insert(is_shared ? result.message : node.id).second) {
    return;
  }
  std::string place;
  if (!file.empty() && !is_absolute(file)) {
    place = fmt::format("file={},", command_property(normal_path(join_path(m_folder, file))));
    place += line > 0 ? fmt::format("line={},", line) : "";
  }
  std::string text = annotation_of(result);
  if (!result.earlier_failures.empty()) {
    if (const std::string first = annotation_of(result.earlier_failures.front()); first != text) {
      text += "\n\nOn its first attempt: " + first;
    }
  }
  m_commands += fmt::format(
      "::{} {}title={}::{}\n", level, place,
      command_property(fmt::format("{} {}", label, join(node.path(), " > "))),
      command_data(text.empty() ? "it gave no message" : excerpt_of(text, k_max_annotation_size)));
}

void GitHubAnnotations::on_abandon() {
  m_write(fmt::format("::{}::\n{}", m_secret, std::exchange(m_commands, {})));
  m_errors.clear();
  m_warnings.clear();
}

}  // namespace assay
