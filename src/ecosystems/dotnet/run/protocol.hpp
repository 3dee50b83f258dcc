#pragma once

#include <memory>
#include <string>
#include <vector>

#include "ecosystems/dotnet/project/build_report.hpp"
#include "ecosystems/dotnet/project/run_settings.hpp"
#include "ecosystems/dotnet/run/case_results.hpp"
#include "ecosystems/dotnet/scan/declared_methods.hpp"
#include "sessions/session.hpp"

namespace assay::dotnet {

/// All that it takes to run a built assembly.
struct Assembly {
  BuildReport report;
  RunSettings run_settings;
  /// See `Target::build`.
  Hash build = k_no_hash;
  /// The `dotnet` program.
  std::string dotnet;
  Environment environment;
  /// The workspace.
  std::string root;
  DeclaredMethods declared;
  /// For a program that runs tests, and does not only list them.
  Strings run_flags;
  /// Where its processes leave their coverage. Empty if they record none.
  std::string coverage_folder;
};

struct Request {
  std::vector<const TestCase*> cases;
  /// They are all that the assembly has, and any that it has gained are wanted too.
  bool everything = false;
  /// When debugging: the protocol awaits it with the test process's id, before any test starts.
  std::function<Task<>(int)> hand_over;

  /// The JSON array that asks for the cases.
  [[nodiscard]] std::string wires() const;
};

/// What a session is for.
struct Use {
  bool lists = false;
  bool debugs = false;
  /// The user has asked for the cases of one method.
  bool is_specific = false;
};

/// One way to talk to a test assembly.
class Protocol {
 public:
  virtual ~Protocol() = default;

  [[nodiscard]] virtual std::shared_ptr<const SessionRecipe> recipe(Use use) const = 0;
  /// Whether an assembly that has not changed has the same cases, apart from rows of data.
  [[nodiscard]] virtual bool has_fixed_cases() const { return true; }
  /// See `Traits`.
  [[nodiscard]] virtual bool reports_late() const { return true; }
  /// Whether the user's settings can keep a listed case out of a whole run.
  [[nodiscard]] virtual bool filters() const { return false; }
  /// Sets up its assembly so that runs leave Cobertura reports below a folder, or says why not.
  virtual Result<> collect_coverage(Assembly& /*assembly*/, const std::string& /*folder*/) const {
    return fail("coverlet cannot measure a program that runs its own tests");
  }
  virtual Task<Result<std::vector<TestCase>>> discover(Session& session) = 0;
  virtual Task<Conclusion> run(Session& session, const Request& request, CaseResults& results) = 0;
};

/// What the recipes of all protocols share.
class DotNetRecipe : public SessionRecipe {
 public:
  explicit DotNetRecipe(const Assembly& assembly);
  Task<Result<>> wake(Session& /*session*/, bool /*code_has_changed*/) const override {
    co_return Result<>();
  }
};

/// The command that starts an assembly that is a program.
Command program_command(const Assembly& assembly, std::string folder);
/// Why a session has ended before it was of any use, and what to do.
Error start_failure(const Session& session, const Assembly& assembly);

}  // namespace assay::dotnet
