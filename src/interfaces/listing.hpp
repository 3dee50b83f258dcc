// How a framework learns a program's tests: it knows them, or it says what to ask.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "interfaces/services.hpp"

namespace assay {

/// It cannot run as the project or the machine is set up. That is the error of the whole run if
/// nothing else ran, and otherwise that of its tests.
struct Refusal {
  std::string why;
};

/// None, a refusal, or an errored result for every selected test that it bears on.
using Problem = std::variant<std::monostate, Refusal, TestResult>;

struct Listing {
  enum class Form : std::uint8_t {
    complete,
    /// The program has no parts, and its own node is the test.
    one_test,
    /// The tests are only known as their files load, and come through `EventSink::listed`.
    on_load,
    /// The same, from a program that is not started unless `--grep` could match in it.
    on_slow_load,
    /// The same, from a program that the settings leave out of this run.
    left_out,
  };

  /// Without any, the tree keeps those that it knows.
  std::optional<std::vector<ListedNode>> tests;
  Form form = Form::complete;
  Problem problem;

  [[nodiscard]] bool is_lazy() const { return form != Form::complete && form != Form::one_test; }
};

struct CommandQuery;

struct SessionQuery {
  std::shared_ptr<const SessionRecipe> recipe;
  Duration limit{};
  std::function<Task<Result<>>(Session&)> ask;
  /// Gets what `ask` gave, or why it could not be called.
  std::function<Listing(const Result<>&)> read;
};

/// The program has turned out not to use this framework, so the next one gets it.
struct Declined {};

using ListingStep = std::variant<Listing, CommandQuery, SessionQuery, Declined>;

struct CommandQuery {
  Command command;
  Duration limit{};
  /// Called off the loop. It may ask another question.
  std::function<ListingStep(const Captured&)> read;
};

}  // namespace assay
