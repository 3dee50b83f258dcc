#include "ecosystems/go/suites/suites.hpp"

#include <algorithm>
#include <set>

#include "base/fs/paths.hpp"
#include "ecosystems/go/scan/names.hpp"

namespace assay::go {
namespace {

constexpr int k_max_aliases = 16;

bool is_tester(std::string_view type, std::string_view name) {
  return consume(type, "*") && (consume(type, "testing.") || consume(type, k_gotest_package)) &&
         type.substr(type.find('.') + 1) == name;
}

bool takes(const Method& method, std::string_view tester) {
  return !method->parameters.empty() && is_tester(method->parameters.front(), tester);
}

/// Tells a suite from a type of another framework, or of none, that is named like one.
bool looks_like_one(const Suite& suite) {
  // testify's tests take nothing, and its suites embed a type.
  const bool embeds =
      suite.body == nullptr || std::ranges::any_of(suite.body->fields, &FieldFacts::is_embedded);
  return std::ranges::any_of(suite.cases, [&](const Method& method) {
    const Strings& given = method->parameters;
    return given.empty() ? !embeds : contains(given.front(), "testing.") || method.takes_gotest();
  });
}

bool is_case(const Method& method) {
  const std::optional<Kind> kind = kind_of_method(method->name);
  const std::string_view name = without_marker(method->name);
  if (kind == Kind::test) {
    return name != "Test" && has_prefix(name, "Test");
  }
  if (kind == Kind::bench) {
    return has_prefix(name, "Benchmark") && takes(method, "B");
  }
  return has_prefix(name, "Fuzz") && takes(method, "F") && method.takes_gotest();
}

bool is_suite_hook(const Method& method) {
  return !kind_of_method(method->name) && method->name != "FixtureConfig";
}

/// Unlike testify's methods, and a fixture's hooks.
bool is_for_gotest(const Method& method) {
  return (is_case(method) || is_suite_hook(method)) &&
         (takes(method, "T") || takes(method, "B") || takes(method, "F") ||
          method->name.starts_with("Suite"));
}

/// A type with the name of its package instead of the path.
std::string as_written(std::string_view type) {
  const std::string_view star = consume(type, "*") ? "*" : "";
  return fmt::format("{}{}", star, name_of(type));
}

class Checker {
 public:
  explicit Checker(Suite& suite)
      : m_suite(suite), m_tester(suite.uses_gotest() ? "t *gotest.T" : "t *testing.T") {
    if (suite.has_context()) {
      m_context = suite.hook("BeforeEach")->results.front();
    }
  }

  void check(bool is_preempted) {
    const Location place{m_suite.file->file, m_suite.type->line};
    if (!is_exported(m_suite.name())) {
      complain(place, fmt::format("the suite {} must be exported, or Go never runs it: name it {}",
                                  m_suite.name(), capitalised(m_suite.name())));
    }
    if (is_preempted) {
      complain(place, fmt::format("the suite's harness is the function Test{}, and the package has "
                                  "one of that name already: remove it, or rename it",
                                  m_suite.name()));
    }
    for (const auto& [name, hook] : m_suite.hooks) {
      check_receiver(hook);
      check_hook(hook);
    }
    for (const Method& method : m_suite.cases) {
      check_receiver(method);
      if (kind_of_method(method->name) == Kind::test) {
        check_test(method, method.takes_done() && method->name.ends_with("Async") ? 1 : 0);
      } else if (kind_of_method(method->name) == Kind::bench) {
        check_benchmark(method);
      }
    }
  }

 private:
  void complain(Location place, std::string message) {
    m_suite.mistakes.push_back({.location = std::move(place), .message = std::move(message)});
  }

  void expect(const Method& method, bool fits, std::string_view heading) {
    if (!fits) {
      complain(method.location(), fmt::format("{0}.{1} has the wrong signature: write {1}{2}",
                                              method->receiver, method->name, heading));
    }
  }

  void check_receiver(const Method& method) {
    if (!method->has_pointer_receiver) {
      complain(method.location(),
               fmt::format("{0}.{1} has a value receiver, so it would work on a copy of the suite: "
                           "write (s *{0})",
                           method->receiver, method->name));
    }
  }

  /// Type parameters can go by other names in each method, so their arguments are left out.
  void check_test(const Method& method, std::size_t extra) {
    const auto base = [](std::string_view type) { return type.substr(0, type.find('[')); };
    const Strings& given = method->parameters;
    const bool fits = takes(method, "T") && method->results.empty() &&
                      given.size() == (m_context.empty() ? 1 : 2) + extra &&
                      (m_context.empty() || base(given[1]) == base(m_context));
    expect(
        method, fits,
        fmt::format("({}{}{})", m_tester, m_context.empty() ? "" : ", c " + as_written(m_context),
                    extra == 0 ? "" : ", done func()"));
  }

  void check_benchmark(const Method& method) {
    const Strings& given = method->parameters;
    expect(method, given.size() == 1 || (given.size() == 2 && given[1] == m_context),
           method.takes_gotest() ? "(b *gotest.B)" : "(b *testing.B)");
  }

  void check_hook(const Method& hook) {
    const Strings& results = hook->results;
    const bool takes_only_t = takes(hook, "T") && hook->parameters.size() == 1;
    if (hook->name == "AfterEach") {
      check_test(hook, 0);
    } else if (hook->name == "BeforeEach") {
      expect(hook,
             takes_only_t && (results.empty() || (results.size() == 1 && results[0][0] == '*')),
             fmt::format("({}), with no result or a pointer to the test's own context", m_tester));
    } else if (hook->name == "SuiteGuard") {
      expect(hook, hook->parameters.empty() && results == Strings{"string"}, "() string");
    } else if (hook->name == "SuiteConfig") {
      expect(hook,
             hook->parameters.empty() && results.size() == 1 &&
                 !is_one_of(results[0], {"string", "bool", "int", "error"}),
             m_suite.uses_gotest() ? "() gotest.SuiteConfig" : "(), with a struct as its result");
      const Method before = m_suite.hook("BeforeEach");
      if (hook->asks_for_parallel && before && before->results.empty()) {
        complain(
            before.location(),
            fmt::format("{} is Parallel, so its tests cannot share what BeforeEach sets up: "
                        "return that as a pointer, and take it as each test's second parameter",
                        before->receiver));
      }
    } else {
      expect(hook, takes_only_t && results.empty(), fmt::format("({})", m_tester));
    }
  }

  Suite& m_suite;
  std::string_view m_tester;
  std::string m_context;
};

void take_methods(const std::vector<Method>& methods, Suite& suite) {
  for (const Method& method : methods) {
    if (is_case(method)) {
      suite.cases.push_back(method);
    } else if (is_suite_hook(method)) {
      suite.hooks.emplace(method->name, method);
    }
  }
}

/// Methods of types that are out of sight are left to a check in the harness.
void take_promoted(const Variant& variant, Suite& suite) {
  for (const FieldFacts& field : suite.body->fields) {
    std::vector<Method> promoted;
    if (field.is_embedded && !contains(field.type, ".")) {
      std::ranges::copy_if(variant.methods_of(variant.origin_of(field.name)),
                           std::back_inserter(promoted), is_for_gotest);
    }
    std::erase_if(promoted, [&](const Method& method) {
      return suite.hook(method->name) || std::ranges::any_of(suite.cases, [&](const Method& own) {
               return own->name == method->name;
             });
    });
    if (promoted.empty()) {
      continue;
    }
    suite.promotion = {
        .location = {suite.file->file, suite.type->line},
        .message = fmt::format(
            "{0} embeds {1}, which has the method {2}, and a suite takes no tests or hooks from "
            "an embedded type: hold {1} in a named field and call it, or share tests through "
            "aliases of a generic suite",
            suite.name(), field.name, promoted.front()->name)};
    take_methods(promoted, suite);
  }
}

Suite suite_of(const Variant::Type& type, const Variant& own, const PackageReader& read) {
  Suite suite{.file = type.file, .type = type.facts};
  const Variant* variant = &own;
  std::string_view name = own.origin_of(suite.name());
  const auto is_out_of_sight = [&] {
    return variant->find(name) == nullptr && variant->methods_of(name).empty();
  };
  suite.is_foreign = is_out_of_sight();
  // Each package can pass it on to another, but Go allows no cycle.
  for (int hops = 0; read && hops < k_max_aliases && is_out_of_sight(); ++hops) {
    if (const auto dot = name.rfind('.'); dot != std::string_view::npos) {
      suite.home = name.substr(0, dot);
      name.remove_prefix(dot + 1);
    }
    variant = read(suite.home);
    if (variant == nullptr) {
      return suite;
    }
    name = variant->origin_of(name);
  }
  const Variant::Type* body = variant->find(name);
  suite.body = body == nullptr ? nullptr : body->facts;
  take_methods(variant->methods_of(name), suite);
  if (suite.body != nullptr) {
    take_promoted(*variant, suite);
  }
  return suite;
}

/// The types of which ordinary code makes a value, with those that they embed.
std::set<std::string_view> made_in(const std::vector<FileFacts>& files, const Variant& variant,
                                   bool is_external) {
  std::vector<std::string_view> pending;
  for (const FileFacts& file : files) {
    for (std::string_view name : file.made) {
      const bool is_imported = consume(name, ".");
      if (is_imported ? file.is_external && !is_external : file.is_external == is_external) {
        pending.push_back(name);
      }
    }
  }
  std::set<std::string_view> made;
  while (!pending.empty()) {
    const std::string_view name = pending.back();
    pending.pop_back();
    const Variant::Type* type = variant.find(name);
    if (!made.insert(name).second || type == nullptr) {
      continue;
    }
    if (type->facts->is_alias) {
      pending.push_back(type->facts->original);
    }
    for (const FieldFacts& field : type->facts->fields) {
      if (field.is_embedded) {
        pending.push_back(field.name);
      }
    }
  }
  return made;
}

bool has_alias(const std::vector<FileFacts>& files, std::string_view name) {
  return std::ranges::any_of(files, [&](const FileFacts& file) {
    return std::ranges::any_of(file.types, [&](const TypeFacts& type) {
      return type.is_alias && type.original.substr(type.original.rfind('.') + 1) == name;
    });
  });
}

/// Why a type that is named like a suite, and has tests, cannot be one. Empty if it can.
std::string objection_to(const Variant& variant, Suite& suite) {
  const TypeFacts& type = *suite.type;
  if (type.is_generic) {
    return fmt::format(
        "the generic suite {0} never runs by itself: give it an alias for each type, as in `type "
        "IntTestSuite = {0}[int]`",
        type.name);
  }
  if (type.is_struct || type.is_alias) {
    return "";
  }
  if (suite.cases.empty()) {
    take_methods(variant.methods_of(variant.origin_of(type.original)), suite);
  }
  return fmt::format("the suite {0} must be a struct, or an alias of one, as in `type {0} = {1}`",
                     type.name, type.original);
}

}  // namespace

bool Method::takes_gotest() const {
  return !facts->parameters.empty() && contains(facts->parameters.front(), k_gotest_package);
}

bool Method::takes_done() const {
  return !facts->parameters.empty() && facts->parameters.back() == "func()";
}

Variant::Variant(const std::vector<FileFacts>& files, bool is_external) {
  std::set<std::pair<std::string_view, std::string_view>> seen;
  for (const FileFacts& file : files) {
    if (file.is_external != is_external) {
      continue;
    }
    for (const TypeFacts& type : file.types) {
      if (m_positions.emplace(type.name, m_types.size()).second) {
        m_types.push_back({&file, &type});
      }
    }
  }
  for (const FileFacts& file : files) {
    for (const MethodFacts& method : file.methods) {
      const std::string_view owner = origin_of(method.receiver);
      if (file.is_external == is_external && seen.emplace(owner, method.name).second) {
        m_methods[owner].push_back({&file, &method});
      }
    }
  }
}

std::string_view Variant::origin_of(std::string_view name) const {
  for (int hops = 0; hops < k_max_aliases; ++hops) {
    const Type* type = find(name);
    if (type == nullptr || !type->facts->is_alias || type->facts->is_struct) {
      break;
    }
    name = type->facts->original;
  }
  return name;
}

const Variant::Type* Variant::find(std::string_view name) const {
  const auto found = m_positions.find(name);
  return found == m_positions.end() ? nullptr : &m_types[found->second];
}

const std::vector<Method>& Variant::methods_of(std::string_view type) const {
  static const std::vector<Method> none;
  const auto found = m_methods.find(type);
  return found == m_methods.end() ? none : found->second;
}

Method Variant::method_of(std::string_view type, std::string_view name) const {
  const std::vector<Method>& methods = methods_of(type);
  const auto found =
      std::ranges::find_if(methods, [&](const Method& each) { return each->name == name; });
  return found == methods.end() ? Method() : *found;
}

Method Suite::hook(std::string_view name) const {
  const auto found = hooks.find(name);
  return found == hooks.end() ? Method() : found->second;
}

bool Suite::has_context() const {
  const Method before = hook("BeforeEach");
  return before && before->results.size() == 1 && before->results.front().starts_with('*');
}

bool Suite::uses_gotest() const {
  return std::ranges::any_of(cases, &Method::takes_gotest) ||
         std::ranges::any_of(hooks, [](const auto& each) { return each.second.takes_gotest(); });
}

std::string handle_of(const Suite& suite, const Method& method) {
  return kind_of_method(method->name) == Kind::fuzz
             ? fmt::format("Fuzz{}_{}", suite.name(), method->name)
             : method->name;
}

std::vector<Suite> suites_in(const std::vector<FileFacts>& files, const PackageReader& read) {
  std::vector<Suite> suites;
  for (const bool is_external : {false, true}) {
    const Variant variant(files, is_external);
    std::set<std::string_view> preempted;
    const std::set<std::string_view> made = made_in(files, variant, is_external);
    for (const FileFacts& file : files) {
      if (file.is_external == is_external) {
        preempted.insert(file.preempted.begin(), file.preempted.end());
      }
    }
    for (const Variant::Type& type : variant.types()) {
      const std::string& name = type.facts->name;
      if (!name.ends_with("TestSuite") || name == "TestSuite" || name.starts_with('_') ||
          (type.facts->is_generic && has_alias(files, name))) {
        continue;
      }
      Suite suite = suite_of(type, variant, read);
      const std::string objection = objection_to(variant, suite);
      const bool is_preempted = preempted.contains(name);
      // A package that makes the suite itself has its own way to run it.
      const bool is_taken = (is_preempted || made.contains(name)) && !suite.uses_gotest();
      const bool is_unseen = suite.is_foreign && suite.body == nullptr && suite.cases.empty();
      if (is_taken || !(is_unseen || looks_like_one(suite))) {
        continue;
      }
      if (objection.empty()) {
        Checker(suite).check(is_preempted);
      } else {
        suite.mistakes.push_back(
            {.location = {type.file->file, type.facts->line}, .message = objection});
      }
      suites.push_back(std::move(suite));
    }
  }
  return suites;
}

}  // namespace assay::go
