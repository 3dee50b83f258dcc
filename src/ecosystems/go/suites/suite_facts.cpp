#include "ecosystems/go/suites/suite_facts.hpp"

#include <algorithm>

#include "base/fs/paths.hpp"
#include "base/text/regex.hpp"
#include "ecosystems/go/fuzz/fuzz_site.hpp"
#include "model/packing.hpp"

namespace assay::go {
namespace {

constexpr int k_max_depth = 200;

bool is_hook(std::string_view name) {
  return is_one_of(name, {"BeforeAll", "AfterAll", "BeforeEach", "AfterEach", "SuiteConfig",
                          "SuiteGuard", "FixtureConfig"});
}

MethodFacts method_facts(const Signature& signature, int line, const Imports& imports) {
  MethodFacts method{.receiver = std::string(signature.receiver),
                     .name = std::string(signature.name),
                     .line = line,
                     .has_pointer_receiver = signature.has_pointer_receiver};
  for (const std::string_view type : signature.parameters()) {
    method.parameters.push_back(imports.resolve(type));
  }
  for (const std::string_view type : signature.results()) {
    method.results.push_back(imports.resolve(type));
  }
  if (method.name == "SuiteConfig") {
    static const Regex parallel(R"((?m)^[^/\n]*\bParallel\s*[:=]\s*true\b)");
    static const Regex exclusive(R"((?m)^[^/\n]*\bExclusive(?:\s*[:=]\s*true|Group)\b)");
    method.asks_for_parallel = parallel.found_in(signature.rest);
    method.asks_for_exclusive = exclusive.found_in(signature.rest);
  }
  method.calls_go = method.name == "BeforeAll" && contains(signature.rest, ".Go(");
  static const Regex takes(R"(\.(TempDir|Setenv|Chdir|Cleanup)\()");
  method.takes_resources = method.name == "BeforeAll" && takes.found_in(signature.rest);
  return method;
}

/// `T` for `*pkg.T[A]`.
std::string_view bare_name(std::string_view type) {
  type = type.substr(0, type.find('['));
  return trim(type.substr(type.find_last_of("*.") + 1));
}

TypeFacts type_facts(syntax::Node spec, const Imports& imports) {
  const syntax::Node body = spec.field("type");
  TypeFacts type{.name = std::string(spec.field("name").text()),
                 .line = spec.line(),
                 .end_line = spec.end_line(),
                 .is_struct = body.type() == "struct_type",
                 .is_generic = static_cast<bool>(spec.field("type_parameters")),
                 .is_alias = spec.type() == "type_alias"};
  if (!type.is_struct) {
    type.original = imports.resolve(body.text().substr(0, body.text().find('[')));
    return type;
  }
  for (const syntax::Node& field : body.first_child().children()) {
    const std::string field_type = imports.resolve(field.field("type").text());
    const auto names = field.fields("name");
    for (const syntax::Node& name : names) {
      type.fields.push_back({std::string(name.text()), field_type});
    }
    if (names.empty()) {
      type.fields.push_back({std::string(bare_name(field_type)),
                             (field.text().starts_with('*') ? "*" : "") + field_type, true});
    }
  }
  return type;
}

/// The `T` of each `T{` and `new(T)`.
Strings types_made_in(std::string_view text) {
  static const Regex making(
      R"(\bnew\(([\w\x80-\xff]+)[)[]|[^.\w*\]]([\w\x80-\xff]+)(?:\[[^]\n]*\])?\{)");
  Strings types;
  while (const auto groups = making.find(text)) {
    types.emplace_back(groups->at(groups->at(1).empty() ? 2 : 1));
    text = {groups->at(0).end() - 1, text.end()};
  }
  return types;
}

/// Any mention of a suite as a value's type counts. A pointer to one does not, as a helper takes
/// it, unless it is an element of a literal. One of another package gets a dot before its name.
void take_mentions(syntax::Node node, const Strings& aliases, int depth, Strings& made) {
  const std::string_view type = node.type();
  const std::string_view text = node.text();
  if (type.ends_with("identifier") && type != "field_identifier" &&
      (text.ends_with("TestSuite") || std::ranges::count(aliases, text) > 0)) {
    made.emplace_back(text);
  } else if (type == "qualified_type" && text.ends_with("TestSuite")) {
    made.push_back(fmt::format(".{}", node.field("name").text()));
  } else if (type == "composite_literal" && contains(node.field("type").text(), "]*")) {
    const std::string_view element = node.field("type").text();
    made.emplace_back(element.substr(element.rfind('*') + 1));
  }
  const bool is_pointer =
      type == "pointer_type" || (type == "unary_expression" && text.starts_with('*'));
  for (const syntax::Node& child :
       is_pointer || depth > k_max_depth ? std::vector<syntax::Node>() : node.children()) {
    take_mentions(child, aliases, depth + 1, made);
  }
}

void take_made(const Item& item, Evaluator& evaluator, const Strings& aliases, FileFacts& facts) {
  const auto is_in_it = [&](const std::string& alias) { return contains(item.text, alias); };
  // `var _ I = &T{}` only asks the compiler a question.
  if (item.name != "_" &&
      (contains(item.text, "TestSuite") || std::ranges::any_of(aliases, is_in_it))) {
    take_mentions(evaluator.parse(item), aliases, 0, facts.made);
  }
}

/// Those of the file's aliases of suites that are no suites themselves.
Strings aliases_in(const FileFacts& facts) {
  Strings aliases;
  for (const TypeFacts& type : facts.types) {
    if (type.is_alias && type.original.ends_with("TestSuite") &&
        !type.name.ends_with("TestSuite")) {
      aliases.push_back(type.name);
    }
  }
  return aliases;
}

void take_types(const Item& item, Evaluator& evaluator, const Imports& imports, FileFacts& facts) {
  for (const syntax::Node& spec : evaluator.parse(item).children()) {
    const TypeFacts& type = facts.types.emplace_back(type_facts(spec, imports));
    for (const FieldFacts& field : type.fields) {
      const std::string_view name = bare_name(field.type);
      const bool is_built_with_it = field.is_embedded || !field.type.starts_with('*');
      if (is_built_with_it && name.ends_with("TestSuite") && !type.name.ends_with("TestSuite") &&
          !contains(field.type, ".")) {
        facts.made.emplace_back(name);
      }
    }
  }
}

void take_uses(const Item& item, const Imports& imports, FileFacts& facts) {
  std::string_view subject = item.name;
  if (item.keyword != "func" || !consume(subject, "Test")) {
    return;
  }
  if (subject.ends_with("TestSuite")) {
    facts.preempted.emplace_back(subject);
  }
  const std::string_view testify = imports.name_of("github.com/stretchr/testify/suite");
  if (!testify.empty() &&
      contains(item.text, testify == "." ? "Run(" : fmt::format("{}.Run(", testify))) {
    facts.runners.push_back({std::string(item.name), types_made_in(item.text)});
  }
}

}  // namespace

bool FileFacts::is_empty() const {
  return types.empty() && methods.empty() && runners.empty() && made.empty() && preempted.empty();
}

FileFacts facts_of(const std::string& file, const Outline& outline, Evaluator& evaluator) {
  FileFacts facts{.file = file,
                  .is_external = file.ends_with("_test.go") && outline.package.ends_with("_test")};
  std::optional<Imports> known_imports;
  const auto imports = [&]() -> const Imports& {
    return known_imports ? *known_imports : known_imports.emplace(outline);
  };
  const bool speaks_of_suites = contains(outline.source, "uite");
  std::vector<const Item*> others;
  for (const Item& item : outline.items) {
    const auto method = item.name.empty() ? signature_of(item) : std::nullopt;
    if (method && (is_hook(method->name) || kind_of_method(method->name))) {
      facts.methods.push_back(method_facts(*method, item.line, imports()));
      facts.methods.back().takes_plain_inputs =
          kind_of_method(method->name) == Kind::fuzz &&
          fuzz_site_of(evaluator.parse(item)).takes_plain_inputs();
    } else if (item.keyword == "type") {
      // An alias can lead to a suite under any name.
      if (contains(item.text, "Suite") || contains(item.text, "Fixture") ||
          contains(item.text, " = ")) {
        take_types(item, evaluator, imports(), facts);
      }
    } else if (speaks_of_suites && !method) {
      take_uses(item, imports(), facts);
    }
    // A suite's own methods do not make it ordinary code's.
    if (speaks_of_suites && item.keyword != "type" &&
        !(method && contains(method->receiver, "TestSuite"))) {
      others.push_back(&item);
    }
  }
  const Strings aliases = aliases_in(facts);
  for (const Item* item : others) {
    take_made(*item, evaluator, aliases, facts);
  }
  return facts;
}

FileFacts facts_of(const std::string& file, std::string_view text) {
  const Outline outline = outline_of(text);
  Evaluator evaluator(outline, nullptr);
  return facts_of(file, outline, evaluator);
}

std::string encode(const FileFacts& facts) {
  Packer out;
  const auto flag = [&](bool value) { out.number(value ? 1 : 0); };
  flag(facts.is_external);
  out.texts(facts.made).texts(facts.preempted).number(facts.types.size());
  for (const TypeFacts& type : facts.types) {
    out.text(type.name).number(type.line).number(type.end_line);
    flag(type.is_struct);
    flag(type.is_generic);
    flag(type.is_alias);
    out.text(type.original).number(type.fields.size());
    for (const FieldFacts& field : type.fields) {
      out.text(field.name).text(field.type);
      flag(field.is_embedded);
    }
  }
  out.number(facts.methods.size());
  for (const MethodFacts& method : facts.methods) {
    out.text(method.receiver).text(method.name).number(method.line);
    flag(method.has_pointer_receiver);
    out.texts(method.parameters).texts(method.results);
    flag(method.asks_for_parallel);
    flag(method.asks_for_exclusive);
    flag(method.calls_go);
  }
  out.number(facts.runners.size());
  for (const RunnerFacts& runner : facts.runners) {
    out.text(runner.function).texts(runner.types);
  }
  return out.bytes();
}

FileFacts facts_in(const FileScan& scan) {
  Unpacker in(scan.facts);
  const auto each = [&](const auto& take) {
    for (auto left = in.number(); left > 0 && in.ok(); --left) {
      take();
    }
  };
  FileFacts facts{.file = scan.file,
                  .is_external = in.number<bool>(),
                  .made = in.texts(),
                  .preempted = in.texts()};
  each([&] {
    facts.types.push_back({in.text(), in.number<int>(), in.number<int>(), in.number<bool>(),
                           in.number<bool>(), in.number<bool>(), in.text()});
    each([&] { facts.types.back().fields.push_back({in.text(), in.text(), in.number<bool>()}); });
  });
  each([&] {
    facts.methods.push_back({in.text(), in.text(), in.number<int>(), in.number<bool>(), in.texts(),
                             in.texts(), in.number<bool>(), in.number<bool>(), in.number<bool>()});
  });
  each([&] { facts.runners.push_back({in.text(), in.texts()}); });
  return facts;
}

std::string_view without_marker(std::string_view name) {
  return name.substr(marker_of(name) == Marker::none ? 0 : 2);
}

Marker marker_of(std::string_view name) {
  if (name.starts_with("F_")) {
    return Marker::focus;
  }
  return name.starts_with("X_") ? Marker::exclusion : Marker::none;
}

std::optional<Kind> kind_of_method(std::string_view name) {
  name = without_marker(name);
  for (const auto& [prefix, kind] : {std::pair<std::string_view, Kind>{"Test", Kind::test},
                                     {"Benchmark", Kind::bench},
                                     {"Fuzz", Kind::fuzz}}) {
    if (name.starts_with(prefix)) {
      return kind;
    }
  }
  return std::nullopt;
}

bool is_harness_file(std::string_view path) {
  return is_one_of(name_of(path), {harness_file(false), harness_file(true)});
}

std::string_view harness_file(bool is_external) {
  return is_external ? "gotest_pxsuite_test.go" : "gotest_psuite_test.go";
}

}  // namespace assay::go
