#include "ecosystems/go/coverage/source_rules.hpp"

#include "base/fs/files.hpp"
#include "base/fs/paths.hpp"
#include "base/text/regex.hpp"
#include "ecosystems/go/coverage/code_outline.hpp"
#include "ecosystems/go/project/manifest.hpp"
#include "ecosystems/go/project/module_setup.hpp"
#include "ecosystems/go/project/package_graph.hpp"

namespace assay::go {
namespace {

bool is_of_go_itself(const std::string& file) {
  for (auto at = file.find("/src/"); at != std::string::npos; at = file.find("/src/", at + 1)) {
    if (is_file(file.substr(0, at) + "/src/runtime/extern.go")) {
      return true;
    }
  }
  return false;
}

}  // namespace

bool GoSourceRules::is_source(std::string_view file) const {
  static const Input sources{.filter = std::string(k_source_endings)};
  static const auto has_ending = name_filter(sources);
  return has_ending(file) && !file.starts_with("testdata/") && !contains(file, "/testdata/");
}

bool GoSourceRules::matters_to_tools(std::string_view variable) const {
  return shapes_builds(variable) || variable == "PATH" || variable.starts_with("GO") ||
         variable.starts_with("LD_");
}

std::string GoSourceRules::profile_name(const std::string& file) const {
  const auto manifest =
      file.ends_with(".go") ? find_upwards(std::string(parent_of(file)), "go.mod") : std::nullopt;
  return manifest
             ? join_path(read_manifest(*manifest).module, shorten_path(file, parent_of(*manifest)))
             : "";
}

// A test's own log misses what `init`, TestMain and other programs do.
SourceHints GoSourceRules::hints(const std::string& file) const {
  static const Regex handles_sources(
      R"re(\.go["`]|"go/(parser|build|importer)"|"golang\.org/x/tools/go/|Command(Context)?\([^)]*"(go|make)")re");
  static const Regex walks(R"re(\bexec\.(Command|Cmd)|\bStartProcess\(|\bWalk(Dir)?\()re");
  static const Regex computes_names(
      R"re("os/exec"|\b(Environ|ExpandEnv)\(|\b(Getenv|LookupEnv)\b([^(]|\([^"]|\("[^"]*"[^)])|\bgetenv\()re");
  static const Regex asks_for_callers(
      R"re(\b(Callers?|CallersFrames|Stack|PrintStack|FuncForPC|GoroutineProfile)\b|\bL(short|long)file\b|\bAddSource\b|\b(SetFlags|log\.New)\(|"runtime/(pprof|trace)"|"log/slog")re");
  static const Regex named(R"re(\b(?:Getenv|LookupEnv)\("([^"]+)")re");
  if (!is_source(name_of(file))) {
    return {};
  }
  const std::string text = read_file(file).value_or("");
  // A test that starts its own program again brings in no other code.
  const bool may_search = file.ends_with("_test.go") &&
                          walks.found_in(replace_all(text, "exec.Command(os.Args[0]", ""));
  SourceHints hints{.uses_other_code = handles_sources.found_in(text) || may_search,
                    .sees_positions = asks_for_callers.found_in(text),
                    .reads_any_variable = computes_names.found_in(text)};
  // The standard library does these things only for callers that name them.
  if ((hints.sees_positions || hints.reads_any_variable) && is_of_go_itself(file)) {
    hints = {};
  }
  for (std::string_view rest = text; const auto match = named.find(rest);) {
    rest = std::string_view(match->at(0).end(), rest.end());
    hints.variables.emplace_back(match->at(1));
  }
  return hints;
}

std::optional<CodeOutline> GoSourceRules::outline(const std::string& file,
                                                  std::string_view text) const {
  return file.ends_with(".go") && !file.ends_with("_test.go") ? outline_functions(text)
                                                              : std::nullopt;
}

}  // namespace assay::go
