#include "ecosystems/javascript/coverage/script_facts.hpp"

#include "base/fs/paths.hpp"
#include "base/text/regex.hpp"
#include "ecosystems/javascript/coverage/source_rules.hpp"
#include "node/package.hpp"

namespace assay::javascript {
namespace {

bool is_builtin(std::string_view name) {
  return name.starts_with("node:") ||
         is_one_of(name, {"assert",   "async_hooks", "buffer",         "console",  "crypto",
                          "dgram",    "dns",         "events",         "fs",       "http",
                          "http2",    "https",       "module",         "net",      "os",
                          "path",     "perf_hooks",  "process",        "punycode", "querystring",
                          "readline", "stream",      "string_decoder", "timers",   "tls",
                          "tty",      "url",         "util",           "v8",       "vscode",
                          "zlib"});
}

/// Whether a bare specifier leads to something other than the workspace's own code.
bool is_foreign(const std::string& folder, std::string_view specifier) {
  const auto slash = specifier.find('/', specifier.starts_with('@') ? specifier.find('/') + 1 : 0);
  const std::string_view package = specifier.substr(0, slash);
  const auto place = is_builtin(package) ? std::nullopt : node::installed_package(folder, package);
  return is_builtin(package) ||
         (place && contains(real_path(*place).value_or(""), "/node_modules/"));
}

void add_import(const std::string& root, const std::string& file, std::string_view specifier,
                ScriptFacts& facts) {
  if (!specifier.starts_with('.')) {
    facts.runs_anything =
        facts.runs_anything || !is_foreign(join_path(root, parent_of(file)), specifier);
    return;
  }
  const std::string target = normal_path(join_path(parent_of(file), specifier));
  const Strings found = node::files_meant_by(root, target);
  append(facts.imports, found);
  // Compiled output, a package's own entry or a component stands for sources that are not known.
  facts.runs_anything =
      facts.runs_anything || std::ranges::none_of(found, [&](const std::string& each) {
        return each.ends_with(".json") ||
               (node::is_script(each) && !is_compiled_output(root, each));
      });
}

}  // namespace

ScriptFacts read_script_facts(const std::string& root, const std::string& file) {
  static const Regex literal(
      R"re((\b(?:from|import|require|mock|doMock|importActual|requireActual|unstable_mockModule)\s*\(?\s*)?['"`]([^'"`\s]+)['"`])re");
  static const Regex file_name(R"(\w\.\w{1,8}$)");
  static const Regex computed(
      R"re(\b(require|import)\s*\(\s*([^'"\s)]|['"][^'"]*['"]\s*[^'"\s),])|import\.meta\.glob|\b(child_process|worker_threads|execa|proxyquire|rewire|esmock)\b|['"](node:)?(vm|cluster)['"])re");
  static const Regex lists(R"(\b(readdir|opendir|glob)(Sync)?\b)");
  static const Regex memoizes(
      R"((?:\b(?:p?[mM]emoi[sz]e\w*|moize)|(?:^|[^.\w]|_\.)(?:once|mem|lazy))\()");
  static const Regex lazy(
      R"(\?\?=|\|\|=|\bif \(!?\w+( ===? (undefined|null))?\)\s*\{?\s*\w+ = |\b(\w+) = \w+ (\|\||\?\?) )");
  static const Regex root_hook(
      R"((?m)^(before|after|beforeEach|afterEach|setup|teardown|suiteSetup|suiteTeardown)\s*\()");
  const std::string text = read_file(join_path(root, file)).value_or("");
  ScriptFacts facts{.runs_anything = computed.found_in(text),
                    .reads_anything = lists.found_in(text),
                    .memoizes = memoizes.found_in(text),
                    .is_lazy = lazy.found_in(text),
                    .has_root_hooks = root_hook.found_in(text) && !contains(text, "vitest"),
                    .has_global_setup = contains(text, "globalSetup")};
  for (std::string_view rest = text; const auto match = literal.find(rest);) {
    const std::string_view value = match->at(2);
    rest = std::string_view(match->at(0).end(), rest.end());
    if (!match->at(1).empty()) {
      add_import(root, file, value.substr(0, value.find('?')), facts);
    }
    if ((match->at(1).empty() || contains(value, "?")) &&
        file_name.found_in(value.substr(0, value.find('?')))) {
      facts.mentions.emplace(name_of(value.substr(0, value.find('?'))));
    }
  }
  return facts;
}

}  // namespace assay::javascript
