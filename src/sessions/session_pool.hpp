#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>

#include "sessions/session.hpp"

namespace assay {

/// The sessions of a single run, or of a process that serves many.
///
/// A pool that stays warm keeps each lasting session between runs, and beside it a spare that is
/// launched but has not yet loaded the code under test. An edit to that code costs only a waking.
class SessionPool {
 public:
  using Recipe = std::shared_ptr<const SessionRecipe>;

  /// Whoever waits for a session.
  struct User {
    Session::Callbacks callbacks;
    std::function<bool()> has_given_up;
  };

  explicit SessionPool(bool stays_warm) : m_stays_warm(stays_warm) {}

  [[nodiscard]] bool stays_warm() const { return m_stays_warm; }

  /// A session that is ready, and as a new one would be.
  Task<Result<std::shared_ptr<Session>>> acquire(Recipe recipe, const User& user);
  /// Keeps a session if it can serve again. Otherwise closes it, and gives what it left running.
  Task<Strings> release(const SessionRecipe& recipe, std::shared_ptr<Session> session);
  /// Says that this run has no more use for a recipe.
  Task<> release_unused(Recipe recipe);

  /// Ends each session that has been idle this long, and its spare. Returns whether any is left.
  bool expire(Duration idle);
  /// Waits until no spare is being launched, and no session closed.
  Task<> settle() { return m_background.join(); }
  /// To be awaited before the pool is destroyed.
  Task<> close_all();

 private:
  struct Kept {
    std::shared_ptr<Session> session;
    SessionRecipe::Keys keys;
    /// For a spare.
    std::shared_ptr<Latch> launched;
    Clock::time_point since = Clock::now();
  };

  static Task<Result<>> prepare(const SessionRecipe& recipe, Kept kept, const User& user);
  static Task<> launch_spare(Recipe recipe, Kept spare);
  static Task<> close(Kept kept);
  void discard(Kept kept);

  bool m_stays_warm;
  std::map<std::string, Kept> m_idle;
  std::map<std::string, Kept> m_spares;
  TaskGroup m_background;
};

}  // namespace assay
