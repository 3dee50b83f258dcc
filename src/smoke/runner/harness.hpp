// assay's side of runtime/smoke/protocol.d.ts.
#pragma once

#include <functional>
#include <map>

#include "sessions/session.hpp"
#include "smoke/profile.hpp"
#include "smoke/records.hpp"
#include "smoke/runner/source_map.hpp"

namespace assay::smoke {

/// An extension, and how it is to be tried.
struct Subject {
  /// Absolute, without links.
  std::string folder;
  /// What shown paths are relative to.
  std::string root;
  AppProfile profile;
  SmokeOptions options;
  Environment environment;

  [[nodiscard]] Duration call_limit() const {
    return options.timeout.value_or(profile.limit("callMs"));
  }
  [[nodiscard]] Duration activation_limit() const {
    return std::max(call_limit(), profile.limit("activateMs"));
  }
};

/// A state of the host other than the usual one.
struct Condition {
  /// "storage", and "storage[2]".
  std::string field;
  std::string place;
  std::string title;
  /// It is from the user's corpus.
  bool is_own = false;
};

struct Inspection {
  std::string id;
  std::string version;
  Strings permissions;
  Strings warnings;
  std::vector<Condition> conditions;
};

struct Outcome {
  SmokeRecord record;
  /// The conditions that it has met.
  Strings uses;
  bool has_cost_session = false;
};

struct Loading {
  /// A place in the corpus, or empty.
  std::string condition;
  bool is_live = false;
  /// As JSON.
  std::string kept = "null";
};

/// Writes the orders for one subject, and reads what comes back from any session.
class Harness {
 public:
  struct Callbacks {
    /// Without the extension's id.
    std::function<void(std::string_view)> log;
    std::function<void(std::string_view)> warning;
    /// What a live extension has for the page of `assay dev`.
    std::function<void(const Json&)> page;
  };

  Harness(const Subject& subject, Callbacks callbacks)
      : m_subject(subject), m_callbacks(std::move(callbacks)) {}

  [[nodiscard]] const Callbacks& callbacks() const { return m_callbacks; }

  /// An error lists all the problems of the manifest and the corpus. The session is a realm.
  Task<Result<Inspection>> inspect(Session& session);
  /// The files of the package that that has read or missed.
  [[nodiscard]] const Strings& inspected_files() const { return m_inspected_files; }
  [[nodiscard]] JsonObject load_order(const Loading& loading) const;

  /// The next event that is no log. Nothing once the session has ended.
  Task<std::optional<Json>> next(Session& session);
  /// The same, and the session ends if that takes much more than `limit`.
  Task<std::optional<Json>> await_answer(Session& session, Duration limit);
  /// Ends the session unless `relax` comes within a little more than `limit`.
  static void expect_answer(Session& session, Duration limit);
  static void relax(Session& session) { session.limit({}, ""); }

  /// Of a call that had this `limit`. Any answer but an outcome costs the session. It is an error
  /// if the profile is at fault.
  Result<Outcome> outcome_of(const std::optional<Json>& answer, Session& session, Duration limit);
  /// Waits for one.
  Task<Result<Outcome>> await_outcome(Session& session, Duration limit);

 private:
  [[nodiscard]] JsonObject order_about(std::string_view type) const;
  Location source_of(const std::string& script, int line, int column);
  std::vector<StackFrame> frames_in(std::string_view stack);

  const Subject& m_subject;
  Callbacks m_callbacks;
  Strings m_inspected_files;
  std::map<std::string, std::optional<SourceMap>> m_maps;
  std::map<std::string, std::vector<StackFrame>> m_stacks;
  /// Of the present call, as JSON.
  std::string m_input;
};

}  // namespace assay::smoke
