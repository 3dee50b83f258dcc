#include "ecosystems/javascript/run/node_process.hpp"

#include "sessions/runtime.hpp"

namespace assay::javascript {
namespace {

class NodeProcess final : public SessionRecipe {
 public:
  NodeProcess(Strings arguments, std::string folder)
      : m_arguments(std::move(arguments)), m_folder(std::move(folder)) {}

  Task<Result<>> launch(Session& session) const override {
    const Result<> started =
        unpack_runtime("javascript", session.folder()).and_then([&](const std::string& runtime) {
          Command command{{"node"}, m_folder, environment};
          append(command.arguments, m_arguments);
          command.arguments.push_back(runtime + "/node.cjs");
          return session.spawn("the test process", std::move(command), Session::Output::relayed);
        });
    if (!started) {
      co_return started;
    }
    const std::optional<Json> hello = co_await session.await_event("hello");
    co_return hello ? Result<>()
                    : fail("{} as it started:\n{}", session.ending(), session.log_tail());
  }

  Task<Result<>> wake(Session& /*session*/, bool /*code_has_changed*/) const override {
    co_return Result<>();
  }

 private:
  Strings m_arguments;
  std::string m_folder;
};

}  // namespace

std::shared_ptr<const SessionRecipe> node_process(const Configuration& configuration,
                                                  std::string folder,
                                                  const Environment& environment) {
  auto recipe = std::make_shared<NodeProcess>(configuration.arguments, std::move(folder));
  recipe->environment = configuration.variables;
  recipe->environment.insert(environment.begin(), environment.end());
  // The Vitest plugin borrows its hosts from this same program.
  recipe->environment["ASSAY_BINARY"] = own_program();
  return recipe;
}

}  // namespace assay::javascript
