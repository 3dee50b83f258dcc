#include "smoke/sandbox/sandbox.hpp"

#include <cstdlib>

#include "base/linux/proc_files.hpp"
#include "smoke/sandbox/interpreter.hpp"

namespace assay::sandbox {
namespace {

constexpr std::string_view k_realm_argument = "--be-a-realm";

class Realm final : public SessionRecipe {
 public:
  Task<Result<>> launch(Session& session) const override {
    const Command command{
        {own_program(), std::string(k_realm_argument)}, session.folder(), environment};
    if (Result<> started = session.spawn("the realm", command); !started) {
      co_return started;
    }
    co_await session.await_arrival();
    co_return session.is_alive() ? Result<>() : fail("{} as it started", session.ending());
  }

  Task<Result<>> wake(Session& /*session*/, bool /*code_has_changed*/) const override {
    co_return Result<>();
  }
};

}  // namespace

std::shared_ptr<const SessionRecipe> recipe(const Environment& environment) {
  auto sandbox = std::make_shared<Realm>();
  sandbox->environment = environment;
  return sandbox;
}

void take_over_if_asked(char** argv) {
  if (argv[0] == nullptr || argv[1] == nullptr || argv[1] != k_realm_argument) {
    return;
  }
  BlockingConnection connection(value_of(own_environment(), Session::k_socket_variable));
  Bytecodes bytecodes;
  Heap heap;
  std::optional<Interpreter> interpreter;
  while (connection.is_open()) {
    const auto order = connection.receive(interpreter ? interpreter->run() : std::nullopt);
    const std::string type = Json::parse(order.value_or("{}")).value_or(Json())["type"].text();
    if (type == "quit") {
      break;
    }
    if (is_one_of(type, {"inspect", "load"})) {
      interpreter.emplace(connection, bytecodes, heap);
    }
    if (order && interpreter) {
      interpreter->obey(*order);
    }
  }
  std::_Exit(EXIT_SUCCESS);
}

}  // namespace assay::sandbox
