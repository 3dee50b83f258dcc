#include "ecosystems/go/suites/linking.hpp"

#include <algorithm>
#include <deque>
#include <set>

#include "ecosystems/go/suites/suites.hpp"

namespace assay::go {
namespace {

void set_file(Declaration& declaration, const std::string& file) {
  declaration.file = file;
  for (Declaration& child : declaration.children) {
    set_file(child, file);
  }
}

class SuiteLinker {
 public:
  explicit SuiteLinker(std::vector<FileScan>& scans) : m_scans(scans) {
    m_facts.reserve(scans.size());
    for (FileScan& scan : scans) {
      m_facts.push_back(facts_in(scan));
      if (is_harness_file(scan.file)) {
        scan.remarks.push_back({SourceDiagnostic::Topic::leftover,
                                {scan.file, 1},
                                "assay writes its own harness, and leaves this one out of the "
                                "build: delete it, as `gotest clean` does"});
      }
      for (Declaration& each : std::exchange(scan.declarations, {})) {
        if (each.kind != Kind::group) {
          scan.declarations.push_back(std::move(each));
          continue;
        }
        Declaration& receiver = m_receivers.emplace_back(std::move(each));
        for (Declaration& method : receiver.children) {
          set_file(method, scan.file);
          m_methods.try_emplace({&m_facts.back(), receiver.key, method.key}, &method);
        }
      }
    }
  }

  void link() {
    for (const Suite& suite : suites_in(m_facts)) {
      FileScan& scan = scan_of(*suite.file);
      scan.declarations.push_back(declaration_of(suite));
      std::ranges::copy(suite.mistakes, std::back_inserter(scan.remarks));
    }
    for (FileScan& scan : m_scans) {
      if (!std::ranges::is_sorted(scan.declarations, {}, &Declaration::line)) {
        std::ranges::stable_sort(scan.declarations, {}, &Declaration::line);
      }
    }
    for (const bool is_external : {false, true}) {
      std::optional<Variant> variant;
      for (const FileFacts& file : m_facts) {
        for (const RunnerFacts& runner : file.runners) {
          if (file.is_external == is_external) {
            link_testify(scan_of(file), runner,
                         variant ? *variant : variant.emplace(m_facts, is_external));
          }
        }
      }
    }
  }

 private:
  FileScan& scan_of(const FileFacts& file) { return m_scans[&file - m_facts.data()]; }

  [[nodiscard]] const Declaration* find(const Method& method) const {
    const auto found = m_methods.find({method.file, method->receiver, method->name});
    return found == m_methods.end() ? nullptr : found->second;
  }

  [[nodiscard]] Declaration declaration_of(const Suite& suite) const {
    const std::string& name = suite.name();
    Declaration declaration{.key = fmt::format("Test{}", without_marker(name)),
                            .label = name,
                            .kind = Kind::group,
                            .line = suite.type->line,
                            .end_line = suite.type->end_line,
                            .encloses = true,
                            .marker = marker_of(name),
                            .handle = "Test" + name};
    declaration.subtests = suite.is_foreign ? Children::computed : Children::listed;
    declaration.children.reserve(suite.cases.size());
    for (const Method& method : suite.cases) {
      if (const Declaration* written = find(method)) {
        Declaration& child = declaration.children.emplace_back(*written);
        child.key = without_marker(method->name);
        child.label = method->name;
        child.marker = marker_of(method->name);
        child.handle = handle_of(suite, method);
        declaration.has_snapshots = declaration.has_snapshots || child.has_snapshots;
      }
    }
    const auto& children = declaration.children;
    if (!children.empty() &&
        std::ranges::count(children, children[0].description, &Declaration::description) ==
            std::ssize(children)) {
      declaration.description = children[0].description;
    }
    return declaration;
  }

  /// testify runs the methods that a type has from those it embeds, and all in the order of names.
  void link_testify(FileScan& scan, const RunnerFacts& runner, const Variant& variant) const {
    const auto function = std::ranges::find(scan.declarations, runner.function, &Declaration::key);
    // With subtests of its own, it may run the suite within any of them.
    if (function == scan.declarations.end() || !function->children.empty()) {
      return;
    }
    std::map<std::string_view, const Declaration*> tests;
    std::vector<std::string_view> types(runner.types.begin(), runner.types.end());
    for (std::size_t index = 0; index < types.size(); ++index) {
      for (const Method& method : variant.methods_of(types[index])) {
        if (method->name.starts_with("Test") && method->parameters.empty() &&
            find(method) != nullptr) {
          tests.emplace(method->name, find(method));
        }
      }
      if (const Variant::Type* type = variant.find(types[index])) {
        for (const FieldFacts& field : type->facts->fields) {
          if (field.is_embedded && !contains(field.type, ".") &&
              std::ranges::count(types, field.name) == 0) {
            types.push_back(field.name);
          }
        }
      }
    }
    for (const auto& [name, test] : tests) {
      function->children.push_back(*test);
    }
  }

  std::vector<FileScan>& m_scans;
  /// One for each scan.
  std::vector<FileFacts> m_facts;
  std::deque<Declaration> m_receivers;
  /// Their children, by file, receiver and name.
  std::map<std::tuple<const FileFacts*, std::string_view, std::string_view>, const Declaration*>
      m_methods;
};

}  // namespace

void link_suites(std::vector<FileScan>& scans) {
  SuiteLinker(scans).link();
}

}  // namespace assay::go
