#include "smoke/runner/recipes.hpp"

#include "base/fs/paths.hpp"
#include "sessions/runtime.hpp"
#include "smoke/sandbox/sandbox.hpp"
#include "vscode/extension_host.hpp"

namespace assay::smoke {
namespace {

/// An Extension Host whose workspace goes with its session.
class ThrowawayHost final : public SessionRecipe {
 public:
  explicit ThrowawayHost(std::string folder) : m_folder(std::move(folder)) {}

  Task<Result<>> launch(Session& session) const override {
    const std::string workspace = join_path(session.folder(), "workspace");
    JsonObject host;
    host.texts("extensions", {m_folder})
        .flag("installsDependencies", true)
        .text("folder", workspace)
        .text("workspace", workspace)
        .object("env", JsonObject().text("ASSAY_SMOKE", "1"));
    const auto recipe = make_folders(workspace)
                            .and_then([&] { return unpack_runtime("smoke", session.folder()); })
                            .and_then([&](const std::string&) {
                              return unpack_runtime("profiles", session.folder());
                            })
                            .and_then([&](const std::string&) { return Json::parse(host.json()); })
                            .and_then([&](const Json& json) {
                              return vscode::read_host_options(json, environment);
                            })
                            .and_then([&](const vscode::HostOptions& options) {
                              return vscode::extension_host("", options, {}, environment);
                            });
    if (!recipe) {
      co_return fail(recipe.error());
    }
    if (Result<> launched = co_await (*recipe)->launch(session); !launched) {
      co_return launched;
    }
    co_return co_await (*recipe)->wake(session, false);
  }

  Task<Result<>> wake(Session& /*session*/, bool /*code_has_changed*/) const override {
    co_return Result<>();
  }

 private:
  std::string m_folder;
};

}  // namespace

std::shared_ptr<const SessionRecipe> recipe_for(const Subject& subject) {
  if (subject.profile.runs_in_sandbox()) {
    return sandbox::recipe(subject.environment);
  }
  auto host = std::make_shared<ThrowawayHost>(subject.folder);
  host->environment = subject.environment;
  return host;
}

}  // namespace assay::smoke
