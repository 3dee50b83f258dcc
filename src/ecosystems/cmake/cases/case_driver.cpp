#include "ecosystems/cmake/cases/case_driver.hpp"

#include <algorithm>

namespace assay::cmake {
namespace {

/// Linux refuses an argument over 128 KiB, and escapes can double a name.
constexpr std::size_t k_max_names = std::size_t{48} << 10;

bool is_section(const Node& test) {
  return test.parent->kind != Kind::group;
}

/// Gives the group's children, and adds its key to `id`.
std::vector<ListedNode>& enter_group(std::vector<ListedNode>& siblings, const std::string& key,
                                     const Location& place, std::string& id) {
  id = child_id(id, key, 1);
  auto group =
      std::ranges::find_if(siblings.rbegin(), siblings.rend(), [&](const ListedNode& each) {
        return each.report.kind == Kind::group && each.report.key == key;
      });
  if (group == siblings.rend()) {
    siblings.push_back({{.key = key, .kind = Kind::group, .location = place}});
    group = siblings.rbegin();
  }
  auto& children = group->children;
  return children ? *children : children.emplace();
}

}  // namespace

CaseDriver::CaseDriver(const NativeProgram& program, ProjectContext& context,
                       std::string instance_mark)
    : m_program(program),
      m_paths(program.paths),
      m_isolates(context.settings().get<bool>("isolate") ||
                 (program.is_discovered && !context.settings().get<bool>("share_process"))),
      m_instance_mark(std::move(instance_mark)) {
  // Only the source tells an instance from a case that happens to have such a name.
  for_each_node(context.root(), [&](const Node& node) {
    if (node.declaration != nullptr && node.declaration->covers_children) {
      m_templates.insert(node.key);
    }
  });
}

std::string CaseDriver::template_of(const ListedCase& each) const {
  const std::string_view name = trim(each.name);
  for (auto at = name.rfind(m_instance_mark); at != std::string_view::npos && at > 0;
       at = name.rfind(m_instance_mark, at - 1)) {
    if (m_templates.contains(name.substr(0, at))) {
      return std::string(name.substr(0, at));
    }
  }
  return "";
}

Listing CaseDriver::take_cases(std::vector<ListedCase> cases) {
  if (cases.empty()) {
    return {.problem = TestResult::errored(
                Reason::not_run,
                "the program has no tests: does its filter match any, and are they linked in?")};
  }
  m_cases = std::move(cases);
  // A case must not take the id of a group of its name.
  std::map<std::string, int> occurrences;
  for (const ListedCase& each : m_cases) {
    const std::string suite = each.suite.empty() ? "" : child_id("", each.suite, 1);
    occurrences[suite] = 1;
    if (const std::string family = template_of(each); !family.empty()) {
      occurrences[child_id(suite, family, 1)] = 1;
    }
  }
  std::vector<ListedNode> top;
  for (const ListedCase& each : m_cases) {
    NodeInfo info{.key = std::string(trim(each.name)),
                  .handle = each.name,
                  .location = m_paths.at(each.file, each.line),
                  .tags = each.tags};
    std::string id;
    std::vector<ListedNode>* siblings = &top;
    for (const std::string& group : {each.suite, template_of(each)}) {
      if (!group.empty()) {
        siblings = &enter_group(*siblings, group, info.location, id);
      }
    }
    info.occurrence = ++occurrences[child_id(id, info.key, 1)];
    m_ids.push_back(child_id(id, info.key, info.occurrence));
    siblings->push_back({std::move(info)});
  }
  return {std::move(top)};
}

ListingStep CaseDriver::unlisted(const Captured& listed) const {
  return m_program.is_discovered ? ListingStep(listing_failure(listed)) : Declined{};
}

bool CaseDriver::take_tree(const Node& node, const std::function<Nodes()>& /*selected*/) {
  for (std::size_t index = 0; index < m_cases.size(); ++index) {
    m_by_id[node.id + m_ids[index]] = &m_cases[index];
  }
  return false;
}

const ListedCase& CaseDriver::case_of(const Node& test) const {
  return *m_by_id.at(top_level_test(test).id);
}

std::vector<Marking> CaseDriver::markings(const Nodes& selected) const {
  std::vector<Marking> excluded;
  for (const Node* test : selected) {
    if (const auto own = m_by_id.find(top_level_test(*test).id);
        own != m_by_id.end() && !own->second->exclusion.empty()) {
      excluded.push_back({.test = test, .exclusion = own->second->exclusion});
    }
  }
  return excluded;
}

std::size_t CaseDriver::capacity(const Nodes& tests, bool /*everything*/) const {
  if (m_isolates) {
    return 1;
  }
  if (is_whole({.tests = tests})) {
    return tests.size();
  }
  std::size_t count = 0;
  std::size_t size = 0;
  for (; count < tests.size() && size < k_max_names; ++count) {
    const ListedCase& each = case_of(*tests[count]);
    if (is_section(*tests[count]) || must_run_alone(each)) {
      break;
    }
    size += each.name.size() + 1;
  }
  return std::max<std::size_t>(count, 1);
}

bool CaseDriver::is_whole(const Batch& batch) const {
  const auto runnable = std::ranges::count(m_cases, "", &ListedCase::exclusion);
  return !m_program.is_discovered && std::ssize(batch.tests) == runnable &&
         std::ranges::none_of(batch.tests, [](const Node* test) { return is_section(*test); });
}

RunExtent CaseDriver::extent_of(const Batch& batch) {
  if (batch.tests.size() > 1) {
    return RunExtent::cases;
  }
  return is_section(*batch.tests.front()) ? RunExtent::one_section : RunExtent::one_case;
}

Strings CaseDriver::sections_of(const Batch& batch) {
  Strings names;
  for (const Node* node = batch.tests.front(); is_section(*node); node = node->parent) {
    names.insert(names.begin(), node->key);
  }
  return names;
}

std::optional<std::vector<TestName>> CaseDriver::names(const Batch& batch) const {
  std::vector<TestName> names;
  for (const Node* test : batch.tests) {
    const ListedCase& each = case_of(*test);
    names.push_back({case_identity(each.name, each.file, each.line), &top_level_test(*test)});
  }
  return names;
}

void CaseDriver::explain(const Node& /*node*/, TestResult& result) const {
  if (result.verdict == Verdict::errored && result.location.file.empty()) {
    // A failed assert() or a sanitizer names a place.
    result.location = m_paths.first_in(result.output);
  }
}

bool has_option(const Strings& words, std::initializer_list<std::string_view> options) {
  return std::ranges::any_of(words, [&](std::string_view word) {
    return is_one_of(word.substr(0, word.find_first_of("= :")), options);
  });
}

bool is_mangled_form(std::string_view filter, std::string_view name) {
  const std::string list = replace_all(name, "\n", ";");
  const auto pieces = split(list, ';');
  return (contains(filter, ";") || pieces.size() > 1) &&
         std::ranges::any_of(split(filter, ';'), [&](std::string_view piece) {
           return !piece.empty() && std::ranges::count(pieces, piece) > 0;
         });
}

}  // namespace assay::cmake
