#include "ecosystems/go/fuzz/fuzz_site.hpp"

#include <algorithm>

#include "ecosystems/go/fuzz/corpus_file.hpp"

namespace assay::go {
namespace {

template <class Predicate>
syntax::Node find_below(syntax::Node top, const Predicate& matches) {
  for (std::vector<syntax::Node> pending{top}; !pending.empty();) {
    const syntax::Node node = pending.back();
    pending.pop_back();
    if (matches(node)) {
      return node;
    }
    std::ranges::copy(node.children(), std::back_inserter(pending));
  }
  return {};
}

/// gotest once had `gotest.Fuzz2(f, ...)` and the like.
bool is_fuzz_call(syntax::Node node) {
  return node.type() == "call_expression" &&
         is_one_of(node.field("function").field("field").text(), {"Fuzz", "Fuzz2", "Fuzz3"});
}

std::optional<Strings> fuzzed_types(syntax::Node call) {
  const auto arguments = call.field("arguments").children();
  if (arguments.empty() || arguments.back().type() != "func_literal") {
    return std::nullopt;
  }
  Strings types;
  for (const syntax::Node& parameter : arguments.back().field("parameters").children()) {
    types.insert(types.end(), std::max<std::size_t>(parameter.fields("name").size(), 1),
                 canonical_type(parameter.field("type").text()));
  }
  types.erase(types.begin(), types.begin() + (types.empty() ? 0 : 1));
  return types;
}

}  // namespace

bool FuzzSite::takes_plain_inputs() const {
  return types && std::ranges::all_of(*types, [](const std::string& type) {
           return is_one_of(type, {"string", "[]byte", "bool"});
         });
}

FuzzSite fuzz_site_of(syntax::Node target) {
  FuzzSite site{.tester = target.field("parameters").first_child().field("name").text()};
  const auto is_tester = [&](syntax::Node node) {
    return node.type() == "identifier" && node.text() == site.tester;
  };
  std::vector<syntax::Node> earlier;
  for (const syntax::Node& statement : target.field("body").first_child().children()) {
    const syntax::Node call =
        find_below(statement, is_tester) ? find_below(statement, is_fuzz_call) : syntax::Node();
    // Without such a call, any helper that gets the parameter may make it, so the first counts.
    const bool calls_own_method =
        is_tester(statement.first_child().field("function").field("operand"));
    if (call || (!site.statement && !calls_own_method && find_below(statement, is_tester))) {
      site.statement = statement;
      site.earlier = earlier;
    }
    if (call) {
      site.types = fuzzed_types(call);
      break;
    }
    earlier.push_back(statement);
  }
  return site;
}

}  // namespace assay::go
