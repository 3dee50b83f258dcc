#include "server/diagnostics.hpp"

#include "server/bench_notes.hpp"
#include "server/client.hpp"
#include "server/text_document.hpp"

namespace assay::server {
namespace {

/// Clients take a column past the end of a line for its end.
constexpr std::size_t k_far_column = 1000;

/// A test that only failed along with a subtest, or was never reached, has nothing to show.
bool is_a_cause(const Node& node, const LastResult& last) {
  return is_bad(last.verdict) && last.reason != Reason::not_run &&
         (last.verdict == Verdict::errored ||
          std::ranges::none_of(node.children,
                               [](const Node* child) { return has_failed(*child); }));
}

std::string message_of(const Node& node, const TestResult& result) {
  if (result.reason == Reason::build || node.parent == nullptr) {
    return result.message;
  }
  Strings path = node.path();
  path.erase(path.begin());
  return fmt::format("{} {}{}{}", join(path, " > "), name_of(result.verdict),
                     result.message.empty() ? "" : ": ", result.message);
}

}  // namespace

Diagnostics::Found Diagnostics::find_in(const LiveProject& project) {
  Found found{.version = project.version};
  const std::vector<SourceDiagnostic> remarks = project.tree->remarks();
  for (const auto& [topic, place, message] : remarks) {
    if (auto& entries = found.by_file[place.file]; entries.size() < k_max_per_file) {
      entries.insert({place.line, message, topic});
    }
  }
  if (!project.saved.trends->empty()) {
    for_each_node(project.tree->root(), [&](const Node& node) {
      if (const std::string breach = breach_of(node, project); !breach.empty()) {
        const Location& place = top_level_test(node).location;
        found.by_file[place.file].insert({place.line, breach, SourceDiagnostic::Topic::slowdown});
      }
    });
    found.by_file.erase("");
  }
  if (project.saved.failures->empty()) {
    return found;
  }
  for_each_node(project.tree->root(), [&](const Node& node) {
    const bool shows = node.last && is_a_cause(node, *node.last) && project.still_holds(node);
    if (const auto result = shows ? project.failure_of(node) : std::nullopt;
        result && !result->location.file.empty() &&
        std::ranges::count(remarks, result->message, &SourceDiagnostic::message) == 0) {
      if (auto& entries = found.by_file[result->location.file]; entries.size() < k_max_per_file) {
        entries.insert({result->location.line, message_of(node, *result)});
      }
    }
  });
  return found;
}

std::set<std::string> Diagnostics::sync(const LiveTree::Projects& projects) {
  std::set<std::string> changed;
  const auto replace = [&](Found& old, Found fresh) {
    for (const auto& [one, other] : {std::pair{&old, &fresh}, {&fresh, &old}}) {
      for (const auto& [file, entries] : one->by_file) {
        if (!other->by_file.contains(file) || other->by_file.at(file) != entries) {
          changed.insert(file);
        }
      }
    }
    old = std::move(fresh);
  };
  for (const auto& [id, project] : projects) {
    if (Found& found = m_by_project[id]; found.version != project.version) {
      replace(found, find_in(project));
    }
  }
  for (auto& [id, found] : m_by_project) {
    if (!projects.contains(id)) {
      replace(found, {});
    }
  }
  return changed;
}

std::string Diagnostics::of(const std::string& file, std::optional<std::string_view> text) const {
  // A file that does not compile fails each project that uses it in the same words.
  std::set<Entry> entries;
  for (const auto& [id, found] : m_by_project) {
    if (const auto own = found.by_file.find(file); own != found.by_file.end()) {
      entries.insert(own->second.begin(), own->second.end());
    }
  }
  JsonArray diagnostics;
  for (const auto& [line, message, topic] : entries) {
    JsonObject diagnostic;
    if (topic == SourceDiagnostic::Topic::focus || topic == SourceDiagnostic::Topic::slowdown) {
      diagnostic.text("code", topic == SourceDiagnostic::Topic::focus ? "focus" : "gate");
    }
    diagnostics.add(
        diagnostic
            .object("range", text ? range_of_line(*text, line) : range_on(line, 0, k_far_column))
            .number("severity",
                    static_cast<int>(topic > SourceDiagnostic::Topic::mistake ? Severity::warning
                                                                              : Severity::error))
            .text("source", "assay")
            .text("message", message));
  }
  return diagnostics.json();
}

}  // namespace assay::server
