#include "node/inspector.hpp"

#include "base/net/socket.hpp"
#include "base/text/json_object.hpp"

namespace assay::node {
namespace {

int inspector_port(const Debugging& debugging) {
  constexpr int k_default = 9229;
  return debugging.port.value_or(k_default);
}

}  // namespace

std::string inspector_order(const Debugging& debugging) {
  return JsonObject()
      .number("port", inspector_port(debugging))
      .flag("wait", debugging.wait)
      .flag("clientAttaches", debugging.client_attaches)
      .json();
}

Result<> check_port(const Debugging& debugging) {
  const int port = inspector_port(debugging);
  if (!is_port_free(port)) {
    return fail("port {} of 127.0.0.1 is in use: end the other debug run, or choose another port",
                port);
  }
  return {};
}

}  // namespace assay::node
