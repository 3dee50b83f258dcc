#include "ecosystems/go/suites/suite_checks.hpp"

#include "base/fs/paths.hpp"
#include "ecosystems/go/scan/names.hpp"

namespace assay::go {
namespace {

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
    const bool fits = method.takes("T") && method->results.empty() &&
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
    const bool takes_only_t = hook.takes("T") && hook->parameters.size() == 1;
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

}  // namespace

void check_suite(Suite& suite, bool is_preempted) {
  Checker(suite).check(is_preempted);
}

}  // namespace assay::go
