#include "ecosystems/go/fuzz/seeding.hpp"

#include <algorithm>

#include "base/text/regex.hpp"
#include "ecosystems/go/scan/signatures.hpp"

namespace assay::go {
namespace {

int lines_in(std::string_view text) {
  return static_cast<int>(std::ranges::count(text, '\n'));
}

bool needs_math(const Strings& arguments) {
  static const Regex outside_strings(
      R"re(^(?:[^"`']|"(?:[^"\\]|\\.)*"|`[^`]*`|'(?:[^'\\]|\\.)*')*?\bmath\.)re");
  return outside_strings.found_in(join(arguments, ","));
}

}  // namespace

TargetSource::TargetSource(std::string_view text, const Node& target)
    : m_target(target),
      m_outline(outline_of(text)),
      m_newline(contains(text, "\r\n") ? "\r\n" : "\n") {
  const std::string_view suite =
      target.parent == &target.root() ? std::string_view() : target.parent->label;
  for (const Item& item : m_outline.items) {
    // The suite may be an alias of the method's receiver.
    const auto heading = signature_of(item);
    if (heading && heading->name == target.label && heading->receiver.empty() == suite.empty() &&
        (m_item == nullptr || heading->receiver == suite)) {
      m_item = &item;
    }
  }
  if (m_item != nullptr) {
    m_site = fuzz_site_of(m_evaluator.parse(*m_item));
  }
}

std::size_t TargetSource::offset_of(std::string_view part) const {
  return part.data() - m_outline.source.data();
}

/// After the last seed, so that the others keep their numbers, and above the call's comments.
TextEdit TargetSource::insertion_of(const Strings& calls) const {
  const std::string_view source = m_outline.source;
  const std::size_t start = offset_of(m_site.statement.text());
  const std::size_t line_start = source.rfind('\n', start) + 1;
  const std::string_view indent = source.substr(line_start, start - line_start);
  if (!trim(indent).empty()) {
    return {start, 0, join(calls, "; ") + "; "};
  }
  TextEdit edit{.offset = line_start};
  if (!m_site.earlier.empty()) {
    const std::string_view previous = m_site.earlier.back().text();
    const std::size_t end = offset_of(previous) + previous.size();
    const std::size_t next_line = source.find('\n', end) + 1;
    edit.offset = contains(source.substr(end, next_line - end), "/*") ? line_start : next_line;
  }
  for (const std::string& call : calls) {
    edit.text.append(indent).append(call).append(m_newline);
  }
  return edit;
}

/// Where gofmt would put it.
std::optional<TextEdit> TargetSource::import_of_math() const {
  constexpr std::string_view k_math = R"("math")";
  const auto first = std::ranges::find(m_outline.items, "import", &Item::keyword);
  if (Imports(m_outline).path_of("math") == "math" || first == m_outline.items.end()) {
    return std::nullopt;
  }
  const auto lines = split_lines(first->text);
  if (lines.size() < 3 || !trim(lines.front()).ends_with('(')) {
    return TextEdit{offset_of(first->text), 0, fmt::format("import {}{}", k_math, m_newline)};
  }
  const auto later = std::find_if(lines.begin() + 1, lines.end() - 1, [&](std::string_view line) {
    return !contains(line, "\"") || line.substr(line.find('"')) > k_math;
  });
  return TextEdit{offset_of(*later), 0, fmt::format("\t{}{}", k_math, m_newline)};
}

Result<SeedEdits> TargetSource::add_seeds(const std::vector<Strings>& seeds) const {
  if (!m_outline.balanced) {
    return fail("{} does not parse: repair it first", m_target.location.file);
  }
  if (!m_site.statement) {
    return fail("{} does not show where {} calls Fuzz: add the seed by hand",
                m_target.location.file, m_target.label);
  }
  SeedEdits seed_edits;
  Strings calls;
  Strings added;
  int lines_before = 1;
  for (const Strings& seed : seeds) {
    calls.push_back(fmt::format("{}.Add({})", m_site.tester, join(seed, ", ")));
  }
  // The offset of each that is there.
  std::map<std::string_view, std::size_t> present;
  for (const syntax::Node& statement : m_site.earlier) {
    present.emplace(statement.text(), offset_of(statement.text()));
  }
  std::ranges::copy_if(calls, std::back_inserter(added), [&](const std::string& call) {
    return !present.contains(call) && std::ranges::count(added, call) == 0;
  });
  if (const auto import =
          std::ranges::any_of(seeds, needs_math) ? import_of_math() : std::nullopt) {
    seed_edits.edits.insert(*import);
    ++lines_before;
  }
  const TextEdit insertion = insertion_of(added);
  if (!added.empty()) {
    seed_edits.edits.insert(insertion);
  }
  for (const std::string& call : calls) {
    const bool is_new = !present.contains(call);
    seed_edits.lines.push_back(
        lines_before +
        lines_in(m_outline.source.substr(0, is_new ? insertion.offset : present[call])) +
        (is_new ? lines_in(insertion.text.substr(0, insertion.text.find(call))) : 0));
  }
  return seed_edits;
}

}  // namespace assay::go
