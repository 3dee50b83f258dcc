// What NUnit's adapter does in its own way, under VSTest and on the testing platform alike.
#pragma once

#include <string>
#include <string_view>

#include "ecosystems/dotnet/run/protocol.hpp"

namespace assay::dotnet {

bool uses_nunit(const Assembly& assembly);

/// A `TestCaseFilter` in NUnit's own language, with the meaning that the adapter gives it.
std::string nunit_expression(std::string_view filter);
/// The adapter applies no filter to a list of cases, and most versions none to a listing. So a part
/// of a filtered assembly is asked for by a `Where`, which holds both. `filter` wins over `where`.
std::string nunit_where(std::string_view filter, const std::string& where, const Request& request,
                        const std::function<std::string(const TestCase&)>& full_name);

/// Some versions only log that a class's clean-up has failed, and let the run pass.
class TearDownLog {
 public:
  explicit TearDownLog(const Assembly& assembly) : m_root(assembly.root) {}

  /// Takes each message that fails no run, and warns of those.
  void take(std::string_view message, const Session& session);

 private:
  std::string m_root;
  /// Its exception comes in the next message.
  std::string m_heading;
};

}  // namespace assay::dotnet
