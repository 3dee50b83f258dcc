// An editor, as far as `assay serve` can tell.
#pragma once

#include <functional>
#include <map>

#include "base/text/json_object.hpp"
#include "support/assay.hpp"

namespace assay::test {

/// Messages with a Content-Length, as the language and the debug protocols both frame them.
class MessageReader {
 public:
  explicit MessageReader(std::function<std::string()> read) : m_read(std::move(read)) {}

  /// Throws at the end of the input.
  Json next();

 private:
  std::function<std::string()> m_read;
  std::string m_unread;
};

std::string frame(std::string_view body);

class LanguageClient {
 public:
  /// It does not send `initialize`.
  explicit LanguageClient(const Command& server);

  /// With the server's own folder as the workspace, unless `params` says otherwise.
  Json initialize(JsonObject params = {});
  [[nodiscard]] std::string uri(std::string_view file = ".") const;

  void notify(std::string_view method, const JsonObject& params) const;
  int send(std::string_view method, const JsonObject& params);
  /// The whole response.
  Json reply_to(int request);
  /// The result. Throws if it is an error.
  Json request(std::string_view method, const JsonObject& params = {});
  /// The message of the error. Throws if there is none.
  std::string refusal(std::string_view method, const JsonObject& params = {});
  void await(const std::function<bool()>& holds);
  /// The first run event of a type.
  Json await_event(std::string_view type);

  void open(std::string_view file, std::string_view text) const;
  /// Positions count from 0.
  void edit(std::string_view file, int line, int from, int to, std::string_view text) const;
  [[nodiscard]] JsonObject document(std::string_view file) const;
  /// By "title line", with lines from 1.
  std::map<std::string, Json> lenses(std::string_view file);
  /// Carries out the command of a lens or a code action.
  Json execute(const Json& command);
  /// Loads the whole tree, with every edit so far.
  void follow_all();
  /// Of the client's copy of the tree, as `Answer::verdicts` gives them.
  [[nodiscard]] Verdicts verdicts() const;

  Child server;
  /// The button that it presses on any message.
  std::string pressed_action;
  /// The answer to `workspace/configuration`, by the folder's URI.
  std::map<std::string, std::string> settings;
  std::map<std::string, Json> nodes;
  /// "line: message", by URI.
  std::map<std::string, Strings> diagnostics;
  std::vector<Json> events;
  /// All that came, in order.
  std::vector<Json> messages;

 private:
  void take(const Json& message);
  [[nodiscard]] std::string name_of(const Json& node) const;

  std::string m_folder;
  MessageReader m_reader;
  std::map<int, Json> m_replies;
  int m_requests = 0;
};

}  // namespace assay::test
