#include "ecosystems/cmake/ctest/programs.hpp"

#include <algorithm>
#include <map>

#include "base/fs/paths.hpp"

namespace assay::cmake {
namespace {

class ProgramSorter {
 public:
  ProgramSorter(const CTestFolders& folders, const NativeFrameworks& frameworks,
                const CTestRules& rules)
      : m_folders(folders), m_frameworks(frameworks), m_rules(rules) {}

  void take(const CTestEntry& entry) {
    for (const auto& framework : m_frameworks) {
      if (auto registration = framework->registration_of(entry, std::nullopt)) {
        add_discovered(entry, *framework, std::move(*registration));
        return;
      }
    }
    if (const auto at = entry.is_generated() ? built_program_in(entry) : std::nullopt) {
      const NativeFramework* framework = framework_of(entry.command[*at]);
      if (auto found =
              framework == nullptr ? std::nullopt : framework->registration_of(entry, at)) {
        add_discovered(entry, *framework, std::move(*found));
        return;
      }
    }
    const Properties& properties = entry.properties;
    const bool is_open =
        !entry.command.empty() && !properties.disabled && !properties.need_own_process();
    NativeProgram& program = add(entry.name, entry, {.command = entry.command},
                                 is_open ? framework_of(entry.command.front()) : nullptr);
    program.node.tags = entry.labels;
    program.node.location = m_folders.paths.at(entry.file, entry.line);
  }

  NativePrograms programs;

 private:
  [[nodiscard]] static std::optional<std::size_t> built_program_in(const CTestEntry& entry) {
    // An emulator or a launcher may come before it.
    std::optional<std::size_t> last;
    for (std::size_t at = 0; at < entry.command.size(); ++at) {
      if (is_absolute(entry.command[at]) && is_program(entry.command[at])) {
        last = at;
      }
    }
    return last;
  }

  NativeProgram& add(const std::string& key, const CTestEntry& entry, Registration registration,
                     const NativeFramework* framework) {
    const auto program = std::make_shared<NativeProgram>(m_folders.paths);
    program->node = {.key = key, .occurrence = ++m_occurrences[key]};
    program->follows_others = m_rules.runs_others_before(entry);
    Properties properties = entry.properties;
    if (!is_folder(properties.working_folder)) {
      properties.working_folder = m_folders.build;
    }
    if (auto command = command_for(registration.command, properties, m_rules.environment)) {
      program->command = std::move(*command);
      program->framework = framework;
    }
    program->entries.emplace_back(entry, std::move(registration));
    programs.push_back(program);
    return *program;
  }

  void add_discovered(const CTestEntry& entry, const NativeFramework& framework,
                      Registration registration) {
    // A program that is registered twice, with other names or properties, is two programs.
    auto& ways = m_registrations[{registration.command, registration.filter}];
    const std::size_t way =
        ways.try_emplace({entry.name, entry.properties}, ways.size()).first->second;
    NativeProgram*& program = m_discovered[{registration.command, way}];
    if (program != nullptr) {
      program->entries.emplace_back(entry, std::move(registration));
      return;
    }
    const std::string key(name_of(registration.command.at(registration.program)));
    program = &add(key, entry, std::move(registration), &framework);
    program->is_discovered = true;
  }

  /// The first whose mark is in the file.
  const NativeFramework* framework_of(const std::string& file) {
    const auto [known, is_new] = m_linked.try_emplace(file);
    if (!is_new) {
      return known->second;
    }
    constexpr std::size_t k_overlap = 64;
    std::string window;
    static_cast<void>(read_pieces(file, [&, &found = known->second](std::string_view piece) {
      if (window.empty() && piece.starts_with("#!")) {
        return false;
      }
      window.erase(0, window.size() - std::min(window.size(), k_overlap)).append(piece);
      const auto linked = std::ranges::find_if(m_frameworks, [&](const auto& framework) {
        return std::ranges::any_of(framework->marks(),
                                   std::bind_front(has_bytes, std::cref(window)));
      });
      found = linked == m_frameworks.end() ? nullptr : linked->get();
      return found == nullptr;
    }));
    return known->second;
  }

  /// `find` stops at each first letter, which in megabytes of symbols is slow.
  static bool has_bytes(const std::string& window, const std::string& mark) {
    return std::search(window.begin(), window.end(),
                       std::boyer_moore_horspool_searcher(mark.begin(), mark.end())) !=
           window.end();
  }

  const CTestFolders& m_folders;
  const NativeFrameworks& m_frameworks;
  const CTestRules& m_rules;
  std::map<std::string, int> m_occurrences;
  std::map<std::string, const NativeFramework*> m_linked;
  std::map<std::pair<Strings, std::string>,
           std::map<std::pair<std::string, Properties>, std::size_t>>
      m_registrations;
  std::map<std::pair<Strings, std::size_t>, NativeProgram*> m_discovered;
};

}  // namespace

NativePrograms sort_into_programs(const CTestListing& listing, const CTestFolders& folders,
                                  const NativeFrameworks& frameworks) {
  ProgramSorter sorter(folders, frameworks, listing.rules);
  std::ranges::for_each(listing.entries, std::bind_front(&ProgramSorter::take, &sorter));
  return std::move(sorter.programs);
}

}  // namespace assay::cmake
