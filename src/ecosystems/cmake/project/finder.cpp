#include "ecosystems/cmake/project/finder.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "base/fs/paths.hpp"
#include "ecosystems/cmake/project/script.hpp"
#include "ecosystems/cmake/project/source_files.hpp"

namespace assay::cmake {
namespace {

/// Tests in such folders are other people's, and are seldom built. CTest still finds those that
/// are. A name in braces is that of a template for new projects.
bool is_foreign(std::string_view name, const FileIndex::FolderListing& listing) {
  return contains(name, "{{") ||
         is_one_of(lowercase(name), {"third_party", "third-party", "thirdparty", "3rdparty",
                                     "external", "extern", "vendor", "_deps", "testdata"}) ||
         (std::ranges::count(listing.folders, "googletest") > 0 &&
          std::ranges::count(listing.folders, "googlemock") > 0);
}

bool is_about_tests(const Call& call) {
  return is_one_of(call.name, {"enable_testing", "add_test", "gtest_discover_tests"}) ||
         (call.name == "include" && std::ranges::count(call.arguments, "CTest") > 0);
}

bool is_about_benchmarks(const Call& call) {
  return call.name == "target_link_libraries" && !call.arguments.empty() &&
         std::any_of(call.arguments.begin() + 1, call.arguments.end(),
                     [](std::string_view library) {
                       consume(library, "benchmark::");
                       return is_one_of(library, {"benchmark", "benchmark_main"});
                     });
}

struct ScriptPlace {
  /// The folder of the CMakeLists.txt at work, and that of the script itself.
  std::string current;
  std::string list;
};

struct Candidate {
  Project project;
  std::set<std::string> subdirectories;
  /// Folders whose scripts add subdirectories with computed names.
  Strings open_folders;
  /// Projects that a test configures with options of its own, without which they may not build.
  std::set<std::string> built_by_tests;
  /// Where `include` looks for a module.
  Strings module_folders;
  /// Its functions and macros, by name, with the calls in each.
  std::map<std::string, std::vector<Call>> routines;

  [[nodiscard]] bool may_add(const std::string& folder) const {
    return subdirectories.contains(folder) ||
           std::ranges::any_of(open_folders,
                               [&](const std::string& open) { return is_within(folder, open); });
  }

  void note_contents(const Script& script) {
    project.has_tests = project.has_tests || std::ranges::any_of(script.calls, is_about_tests);
    project.hides_benchmarks =
        project.hides_benchmarks || std::ranges::any_of(script.calls, is_about_benchmarks);
  }

  /// What follows a variable with an unknown value is cut off, and `second` is then false.
  [[nodiscard]] std::pair<std::string, bool> folder_at(std::string_view path,
                                                       const ScriptPlace& place) const {
    const std::string with_end = fmt::format("{}/", path);
    path = with_end;
    const bool is_from_top =
        consume(path, "${PROJECT_SOURCE_DIR}/") || consume(path, "${CMAKE_SOURCE_DIR}/");
    consume(path, "${CMAKE_CURRENT_SOURCE_DIR}/");
    const std::string& near =
        consume(path, "${CMAKE_CURRENT_LIST_DIR}/") ? place.list : place.current;
    const std::size_t variable = path.find('$');
    const bool is_whole = variable == std::string_view::npos;
    return {normal_path(join_path(is_from_top ? project.name.folder : near,
                                  is_whole ? path : parent_of(path.substr(0, variable)))),
            is_whole};
  }

  void note_subdirectory(std::string_view path, const ScriptPlace& place) {
    if (const auto [added, is_whole] = folder_at(path, place); is_whole) {
      subdirectories.insert(added);
    } else {
      open_folders.push_back(added);
    }
  }

  /// A routine that adds a folder with a computed name most likely gets it as an argument.
  void note_use(const Call& use, const std::vector<Call>& body, const ScriptPlace& place) {
    for (const Call& call : body) {
      if (call.name != "add_subdirectory" || call.arguments.empty()) {
        continue;
      }
      const auto [start, is_whole] = folder_at(call.arguments[0], place);
      if (is_whole || use.arguments.empty()) {
        note_subdirectory(call.arguments[0], place);
      }
      for (const std::string& argument : is_whole ? Strings() : use.arguments) {
        subdirectories.insert(folder_at(argument, {start, start}).first);
      }
    }
  }

  /// Gives the files that an `include` may mean.
  [[nodiscard]] Strings files_for(const std::string& included, const ScriptPlace& place) const {
    Strings files{folder_at(included, place).first};
    for (const std::string& folder : module_folders) {
      files.push_back(normal_path(join_path(folder, included + ".cmake")));
    }
    return files;
  }

  void take(const Call& call, const ScriptPlace& place) {
    if (const auto routine = routines.find(call.name); routine != routines.end()) {
      note_use(call, routine->second, place);
    } else if (call.name == "add_test") {
      note_built_folder(call, place);
    } else if (call.name == "add_subdirectory" && !call.arguments.empty()) {
      note_subdirectory(call.arguments[0], place);
    } else if (std::ranges::count(call.arguments, "CMAKE_MODULE_PATH") > 0) {
      for (const std::string& argument : call.arguments) {
        for (const std::string_view path : split(argument, ';')) {
          module_folders.push_back(folder_at(path, place).first);
        }
      }
    }
  }

  void note_built_folder(const Call& test, const ScriptPlace& place) {
    const auto flag = std::ranges::find(test.arguments, "--build-and-test");
    if (flag == test.arguments.end() || flag + 1 == test.arguments.end()) {
      return;
    }
    if (const auto [built, is_whole] = folder_at(flag[1], place); is_whole) {
      built_by_tests.insert(built);
    }
  }
};

class Finder {
 public:
  Finder(FileIndex& files, const Selection& selection) : m_files(files), m_selection(selection) {}

  std::vector<Project> find() {
    visit(".", nullptr);
    std::ranges::sort(m_projects, {}, [](const Project& project) { return project.name.folder; });
    return std::move(m_projects);
  }

 private:
  [[nodiscard]] Script read_script(const std::string& file) const {
    return parse_script(read_text(m_files.absolute(file)).value_or(""));
  }

  void follow(const Script& script, const ScriptPlace& place, Candidate& owner,
              std::set<std::string>& included) {
    const bool is_included = !included.empty();
    owner.note_contents(script);
    std::vector<Call>* routine = nullptr;
    for (const Call& call : script.calls) {
      const std::string first = call.arguments.empty() ? "" : call.arguments.front();
      if (is_one_of(call.name, {"function", "macro"})) {
        routine = &owner.routines[lowercase(first)];
        routine->clear();
      } else if (is_one_of(call.name, {"endfunction", "endmacro"})) {
        routine = nullptr;
      } else if (routine != nullptr) {
        routine->push_back(call);
      }
      // What a routine of an included script does counts only where it is used.
      if (routine == nullptr || !is_included) {
        owner.take(call, place);
      }
      for (const std::string& file :
           call.name == "include" ? owner.files_for(first, place) : Strings()) {
        if (is_file(m_files.absolute(file)) && included.insert(file).second) {
          follow(read_script(file), {place.current, std::string(parent_of(file))}, owner, included);
        }
      }
    }
  }

  void visit(const std::string& folder, Candidate* owner) {
    const FileIndex::FolderListing& listing = m_files.list(folder);
    if (is_build_folder(folder, listing) ||
        (folder != "." && is_foreign(name_of(folder), listing))) {
      return;
    }
    std::optional<Candidate> own;
    if (listing.has_file(k_list_file)) {
      const Script script = read_script(join_path(folder, k_list_file));
      if (owner == nullptr || !owner->may_add(folder)) {
        if (owner != nullptr && owner->built_by_tests.contains(folder)) {
          return;
        }
        own = start_project(folder, script);
        owner = own ? &*own : owner;
      }
      if (owner != nullptr) {
        std::set<std::string> included;
        follow(script, {folder, folder}, *owner, included);
      }
    }
    if (owner != nullptr) {
      add_files(folder, listing, *owner);
    }
    for (const std::string& name : listing.folders) {
      if (const std::string child = join_path(folder, name);
          owner != nullptr || m_selection.reaches(child)) {
        visit(child, owner);
      }
    }
    if (own && (own->project.has_tests || own->project.hides_benchmarks)) {
      m_projects.push_back(std::move(own->project));
    }
  }

  [[nodiscard]] std::optional<Candidate> start_project(const std::string& folder,
                                                       const Script& script) const {
    const auto call = std::ranges::find(script.calls, "project", &Call::name);
    if (call == script.calls.end()) {
      return std::nullopt;
    }
    const bool is_named = !call->arguments.empty() && !contains(call->arguments[0], "$");
    return Candidate{.project = {.name = {std::string(k_ecosystem_name), folder},
                                 .label = is_named ? call->arguments[0]
                                                   : std::string(name_of(m_files.absolute(folder))),
                                 .manifest = join_path(folder, k_list_file),
                                 .has_tests = false}};
  }

  void add_files(const std::string& folder, const FileIndex::FolderListing& listing,
                 Candidate& owner) {
    for (const std::string& name : listing.files) {
      if (name == k_list_file || is_cpp(name)) {
        owner.project.sources.push_back(join_path(folder, name));
      } else if (!owner.project.has_tests && name.ends_with(".cmake")) {
        owner.note_contents(read_script(join_path(folder, name)));
      }
    }
  }

  FileIndex& m_files;
  const Selection& m_selection;
  std::vector<Project> m_projects;
};

}  // namespace

std::vector<Project> find_projects(FileIndex& files, const Selection& selection) {
  return Finder(files, selection).find();
}

}  // namespace assay::cmake
