#include "ecosystems/go/suites/suites.hpp"

#include <algorithm>
#include <set>

#include "ecosystems/go/scan/names.hpp"
#include "ecosystems/go/suites/suite_checks.hpp"

namespace assay::go {
namespace {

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
    return has_prefix(name, "Benchmark") && method.takes("B");
  }
  return has_prefix(name, "Fuzz") && method.takes("F") && method.takes_gotest();
}

bool is_suite_hook(const Method& method) {
  return !kind_of_method(method->name) && method->name != "FixtureConfig";
}

/// Unlike testify's methods, and a fixture's hooks.
bool is_for_gotest(const Method& method) {
  return (is_case(method) || is_suite_hook(method)) &&
         (method.takes("T") || method.takes("B") || method.takes("F") ||
          method->name.starts_with("Suite"));
}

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
        check_suite(suite, is_preempted);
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
