#include "ecosystems/dotnet/build/short_build.hpp"

#include <algorithm>

#include "base/fs/files.hpp"
#include "base/fs/paths.hpp"
#include "base/git/repository.hpp"
#include "ecosystems/dotnet/build/build_inputs.hpp"

namespace assay::dotnet {
namespace {

void add_stamp(const std::string& path, Hasher& hash) {
  hash.add(path).add(stamp_of(path));
}

/// A wildcard may take in any new file.
void add_names(const Input& project_folder, const std::string& folder, Hasher& hash) {
  for (const FolderEntry& entry : list_folder(folder)) {
    if (entry.type != FileType::folder) {
      hash.add(folder).add(entry.name);
    } else if (!entry.is_link && enters_folder(project_folder, entry.name)) {
      add_names(project_folder, join_path(folder, entry.name), hash);
    }
  }
}

}  // namespace

BuildSurvey survey_of(const std::vector<BuildReport>& reports) {
  BuildSurvey survey;
  Hasher frame;
  Hasher products;
  for (const BuildReport& report : reports) {
    const Compilation& compilation = report.compilation;
    const std::set<std::string> editable(compilation.sources.begin(), compilation.sources.end());
    Hasher sources;
    for (const std::string& item : report.items) {
      add_stamp(item, editable.contains(item) ? sources : frame);
    }
    survey.sources.push_back(sources.value());
    const Input folder = folder_input(report.project);
    add_names(folder, folder.path, frame);
    for (const std::string& above : folders_above(report.project)) {
      add_stamp(join_path(above, ".editorconfig"), frame);
      add_stamp(join_path(above, ".globalconfig"), frame);
    }
    // The SDK puts the commit into each assembly's version.
    if (const auto repository = Repository::around(report.project)) {
      frame.add(repository->state_of_references());
    }
    for (const auto* copies : {&compilation.products, &compilation.libraries}) {
      for (const auto& [from, to] : *copies) {
        add_stamp(from, products);
        add_stamp(to, products);
      }
    }
  }
  survey.frame = frame.value();
  survey.products = products.value();
  return survey;
}

Hash state_beyond_survey(const std::vector<BuildReport>& reports, const InputRecord& inputs,
                         const std::string& root) {
  std::set<Input> surveyed;
  for (const BuildReport& report : reports) {
    surveyed.insert(folder_input(report.project));
  }
  Hasher state;
  for (const auto& [input, content, stamp] : inputs.inputs) {
    if (!surveyed.contains({normal_path(join_path(root, input.path)), input.shape, input.filter})) {
      state.add(content);
    }
  }
  return state.value();
}

bool ShortBuild::add(const std::vector<BuildReport>& reports, const BuildSurvey& last) {
  const BuildSurvey now = survey_of(reports);
  if (now.frame != last.frame || now.products != last.products || now.sources == last.sources) {
    return false;
  }
  for (std::size_t index = 0; index < reports.size(); ++index) {
    const BuildReport& report = reports[index];
    if (BuildReport& known = m_reports[report.assembly]; known.compilation.arguments.empty()) {
      known = report;
    }
    if (now.sources[index] != last.sources.at(index)) {
      m_edited.insert(report.assembly);
    }
  }
  return true;
}

void ShortBuild::order(const std::string& project, std::vector<const BuildReport*>& ordered,
                       std::set<std::string>& seen) const {
  if (!seen.insert(project).second) {
    return;
  }
  for (const auto& [assembly, report] : m_reports) {
    if (report.project == project) {
      for (const std::string& reference : report.references) {
        order(reference, ordered, seen);
      }
      ordered.push_back(&report);
    }
  }
}

/// Others are compiled against an assembly that has no bodies, which most edits leave as it is.
bool ShortBuild::needs_compiling(const BuildReport& report) const {
  return m_edited.contains(report.assembly) ||
         std::ranges::any_of(report.compilation.assemblies,
                             [&](const std::string& path) { return m_written.contains(path); });
}

Task<bool> ShortBuild::compile(const BuildReport& report) {
  const Compilation& compilation = report.compilation;
  if (compilation.arguments.empty()) {
    co_return false;
  }
  Command command{{m_installation.program, "exec", join_path(report.sdk, "Roslyn/bincore/csc.dll")},
                  std::string(parent_of(report.project)),
                  m_installation.environment};
  append(command.arguments, compilation.arguments);
  if (compilation.is_shared) {
    command.arguments.emplace_back("/shared");
    command.may_leave_server = true;
  }
  const Captured outcome = co_await m_services.capture(command, Duration::zero());
  for (const auto& [from, to] : compilation.products) {
    m_written.insert(from);
  }
  co_return outcome.ok();
}

bool ShortBuild::copy(const std::vector<FileCopy>& copies) {
  return std::ranges::all_of(copies, [&](const FileCopy& file) {
    if (!m_written.contains(file.from)) {
      return true;
    }
    const Result<std::string> bytes = read_file(file.from);
    if (!bytes || *bytes == read_file(file.to).value_or("")) {
      return bytes.has_value();
    }
    m_written.insert(file.to);
    return write_file(file.to, *bytes).has_value();
  });
}

Task<bool> ShortBuild::run() {
  std::vector<const BuildReport*> ordered;
  std::set<std::string> seen;
  for (const auto& [assembly, report] : m_reports) {
    order(report.project, ordered, seen);
  }
  for (const BuildReport* report : ordered) {
    bool is_compiled = true;
    if (needs_compiling(*report)) {
      is_compiled = co_await compile(*report);
    }
    if (!is_compiled || !copy(report->compilation.products) ||
        !copy(report->compilation.libraries)) {
      co_return false;
    }
  }
  co_return true;
}

}  // namespace assay::dotnet
