#include "ecosystems/go/suites/scaffold.hpp"

#include <algorithm>

#include "base/fs/files.hpp"
#include "base/fs/paths.hpp"
#include "base/text/regex.hpp"
#include "ecosystems/go/gotest/gotest_cli.hpp"
#include "ecosystems/go/project/manifest.hpp"
#include "ecosystems/go/suites/suite_facts.hpp"

namespace assay::go {
namespace {

bool is_product_file(std::string_view file) {
  return file.ends_with(".go") && !file.ends_with("_test.go");
}

struct DeclaredType {
  std::string name;
  int line = 0;
  int end_line = 0;
  /// Of an interface.
  Strings methods;
};

std::vector<DeclaredType> declared_types(const Outline& outline) {
  Evaluator evaluator(outline, nullptr);
  std::vector<DeclaredType> types;
  for (const Item& item : outline.items) {
    if (item.keyword != "type") {
      continue;
    }
    for (const syntax::Node& spec : evaluator.parse(item).children()) {
      types.push_back({std::string(spec.field("name").text()), spec.line(), spec.end_line()});
      for (const syntax::Node& member : spec.field("type").children()) {
        if (member.type().starts_with("method_")) {
          types.back().methods.emplace_back(member.field("name").text());
        }
      }
    }
  }
  return types;
}

std::string type_on_line(std::string_view text, int line) {
  for (const DeclaredType& type : declared_types(outline_of(text))) {
    if (type.line <= line && line <= type.end_line) {
      return type.name;
    }
  }
  return "";
}

/// `http_client` for `HTTPClient`.
std::string snake_case(std::string_view name) {
  static const Regex next_word(R"(^(?:[A-Z]*[^A-Z]+|[A-Z]+$))");
  static const Regex acronym(R"(^([A-Z]+)[A-Z][a-z])");
  Strings words;
  while (!name.empty()) {
    const auto capitals = acronym.find(name);
    const std::string_view word =
        capitals ? capitals->at(1) : next_word.find(name).value_or(std::vector{name})[0];
    words.push_back(lowercase(word));
    name.remove_prefix(word.size());
  }
  return join(words, "_");
}

/// `HttpClient` for `http_client`.
std::string title_case(std::string_view stem) {
  std::string name;
  while (!stem.empty()) {
    const std::string_view word = leading_word(stem.substr(0, stem.find('_')));
    name += word.empty() ? "" : capitalised(word);
    stem.remove_prefix(std::min(word.size() + 1, stem.size()));
  }
  return name;
}

struct Subject {
  std::string folder;
  /// One of these two.
  std::string file;
  std::string type;
};

struct Skeleton {
  std::string package;
  std::string constraint;
  Strings tests;
  /// The top-level names of the package and its own tests.
  Strings taken;

  void add(std::string_view owner, std::string_view name) {
    if (const std::string test = fmt::format("Test{}{}", owner, name);
        is_exported(name) && std::ranges::count(tests, test) == 0) {
      tests.push_back(test);
    }
  }

  void take(const Subject& subject, const std::string& file, const Outline& outline) {
    if (outline.package.ends_with("_test") || outline.constraint == "ignore") {
      return;
    }
    for (const DeclaredType& type : declared_types(outline)) {
      taken.push_back(type.name);
      if (type.name == subject.type && is_product_file(file)) {
        package = outline.package;
        constraint = outline.constraint;
        std::ranges::for_each(type.methods, [&](const std::string& name) { add("", name); });
      }
    }
    if (file == subject.file) {
      package = outline.package;
      constraint = outline.constraint;
    }
    for (const Item& item : outline.items) {
      taken.emplace_back(item.name);
      const auto function = is_product_file(file) ? signature_of(item) : std::nullopt;
      if (function && file == subject.file) {
        add(title_case(function->receiver), function->name);
      } else if (function && !subject.type.empty() && function->receiver == subject.type) {
        add("", function->name);
      }
    }
  }
};

std::string suite_text(const Skeleton& skeleton, std::string_view suite, bool uses_gotest) {
  std::string text =
      fmt::format("package {}\n\nimport \"{}\"\n\ntype {} struct{{}}\n", skeleton.package,
                  uses_gotest ? k_gotest_package : "testing", suite);
  text.insert(
      0, skeleton.constraint.empty() ? "" : fmt::format("//go:build {}\n\n", skeleton.constraint));
  for (const std::string& test : skeleton.tests) {
    text += fmt::format("\nfunc (s *{}) {}(t *{}.T) {{\n\tt.{}(\"not written yet\")\n}}\n", suite,
                        test, uses_gotest ? "gotest" : "testing", uses_gotest ? "Skipf" : "Skip");
  }
  return text;
}

/// Its T has had Skipf since then.
bool has_fitting_gotest(const std::string& module) {
  const GotestUse use = gotest_use(module, {{"GOWORK", "off"}});
  return !use.pin.empty() && use.version().value_or(k_least_gotest) >= Version{1, 25, 0};
}

Result<NewFile> scaffold_for(FileIndex& files, const Subject& subject) {
  const auto manifest = find_upwards(files.absolute(subject.folder), "go.mod");
  if (!manifest) {
    return fail("{} is in no Go module: run `go mod init` first", subject.folder);
  }
  Skeleton skeleton;
  for (const std::string& name : files.list(subject.folder).files) {
    if (const std::string file = join_path(subject.folder, name); name.ends_with(".go")) {
      const std::string text = read_text(files.absolute(file)).value_or("");
      skeleton.take(subject, file, outline_of(text));
    }
  }
  const std::string what = subject.type.empty() ? subject.file : subject.type;
  if (skeleton.package.empty()) {
    return fail("{} is not part of a package in {}: check the name, and save the file", what,
                subject.folder);
  }
  if (skeleton.tests.empty()) {
    return fail("{} has no exported {} to write tests for", what,
                subject.type.empty() ? "function or method" : "method");
  }
  const std::string_view file = name_of(subject.file);
  const std::string stem = subject.type.empty() ? std::string(file.substr(0, file.size() - 3))
                                                : snake_case(subject.type);
  std::string suite = title_case(subject.type.empty() ? stem : subject.type) + "TestSuite";
  suite.insert(0, is_exported(suite) && suite != "TestSuite" ? "" : "File");
  const std::string path =
      join_path(subject.folder, stem.substr(stem.find_first_not_of("_.")) + "_suite_test.go");
  for (const char* prefix : {"", "F_", "X_", "Test"}) {
    if (std::ranges::count(skeleton.taken, prefix + suite) > 0 && !is_file(files.absolute(path))) {
      return fail("the package has {}{} already: add the tests to it, or rename it", prefix, suite);
    }
  }
  return NewFile{
      path, suite_text(skeleton, suite, has_fitting_gotest(std::string(parent_of(*manifest))))};
}

}  // namespace

std::vector<ScaffoldTarget> scaffold_targets_in(const std::string& file, std::string_view text,
                                                int line) {
  std::vector<ScaffoldTarget> targets;
  if (is_product_file(file)) {
    if (const std::string type = type_on_line(text, line); !type.empty()) {
      targets.push_back(
          {"Generate a test suite for " + type, fmt::format("{}/.{}", parent_of(file), type)});
    }
    targets.push_back({"Generate a test suite for this file", file});
  }
  return targets;
}

Result<std::optional<NewFile>> scaffold_suite(FileIndex& files, const std::string& target) {
  static const Regex in_file(R"((?s)^(.*[^/_.]_*\.go)(?::(\d+))?$)");
  static const Regex in_folder(R"((?s)^(.*)\.(_*[a-zA-Z\x80-\xff][\w\x80-\xff]*)$)");
  const auto inside = [&](std::string_view path) {
    return shorten_path(normal_path(join_path(files.root(), path)), files.root());
  };
  Subject subject;
  if (const auto groups = in_file.find(target)) {
    subject.file = inside(groups->at(1));
    subject.folder = parent_of(subject.file);
    const auto text = read_text(files.absolute(subject.file));
    if (!text || !is_product_file(subject.file)) {
      return text ? fail("{} holds tests: name the code that is to be tested", target)
                  : fail(text.error());
    }
    if (const auto line = parse_int(groups->at(2))) {
      subject = {.folder = subject.folder, .type = type_on_line(*text, *line)};
      if (subject.type.empty()) {
        return fail("no type is declared at {}", target);
      }
    }
  } else if (const auto parts = in_folder.find(target);
             parts && is_folder(files.absolute(inside(parts->at(1))))) {
    subject = {.folder = inside(parts->at(1)), .type = std::string(parts->at(2))};
  } else {
    return std::nullopt;
  }
  if (is_absolute(subject.folder)) {
    return fail("{} is outside the workspace {}", target, files.root());
  }
  return scaffold_for(files, subject).map([](NewFile file) {
    return std::optional(std::move(file));
  });
}

}  // namespace assay::go
