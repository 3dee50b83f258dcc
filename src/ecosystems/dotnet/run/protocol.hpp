#pragma once

#include <memory>
#include <string>
#include <unordered_set>
#include <vector>

#include "ecosystems/dotnet/project/build_report.hpp"
#include "ecosystems/dotnet/project/run_command.hpp"
#include "ecosystems/dotnet/project/run_settings.hpp"
#include "ecosystems/dotnet/run/case_results.hpp"
#include "ecosystems/dotnet/scan/declared_methods.hpp"
#include "sessions/session.hpp"

namespace assay::dotnet {

/// All that it takes to run a built assembly.
struct Assembly {
  BuildReport report;
  RunSettings run_settings;
  /// For one that runs its own tests.
  RunCommand program;
  /// The project's own limit for each test.
  std::optional<Duration> timeout;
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
  /// Those of the cases that the user asked for by themselves, and no filter is to leave out.
  std::unordered_set<const TestCase*> named;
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
  /// For a listing: it is to have only what the project's filter lets through.
  bool is_filtered = false;
  /// For a run.
  const Request* request = nullptr;
};

/// How a runner tells which cases the project's filter leaves out.
enum class Filtering : std::uint8_t {
  /// There is none, or its listing marks them.
  none,
  /// A second listing lacks them.
  by_listing,
  /// A run passes over them.
  by_running,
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
  [[nodiscard]] virtual Filtering filtering() const { return Filtering::none; }
  /// `dotnet test` fails a whole run in which fewer tests than this ran.
  [[nodiscard]] virtual int least_tests() const { return 0; }
  /// Sets up its assembly so that runs leave Cobertura reports below a folder, or says why not.
  virtual Task<Result<>> collect_coverage(Assembly& assembly, std::string folder) = 0;
  /// See `Use::is_filtered`.
  virtual Task<Result<std::vector<TestCase>>> discover(Session& session, bool is_filtered) = 0;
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

/// Whether a file of this name lies beside the assembly.
bool has_file(const Assembly& assembly, std::string_view name);
/// The command that starts an assembly that is a program.
Command program_command(const Assembly& assembly, const Strings& arguments);
/// Why a session has ended before it was of any use, and what to do.
Error start_failure(const Session& session, const Assembly& assembly);

}  // namespace assay::dotnet
