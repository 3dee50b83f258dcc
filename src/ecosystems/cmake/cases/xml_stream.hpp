// Cuts a framework's XML report out of a program's output, as it comes.
//
// The report shares standard output with the tests, which keeps the two in order, and so it is no
// document: anything can stand between its elements. Only the names that the framework uses count.
// A *container* is told at its opening and at its close, and what is printed within it is output.
// A *record* is written in one go, and is told whole.
#pragma once

#include <functional>
#include <pugixml.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "base/process/command.hpp"

namespace assay::cmake {

class XmlStream {
 public:
  struct Reader {
    std::vector<std::string_view> containers;
    std::vector<std::string_view> records;
    /// A container comes without its children.
    std::function<void(const pugi::xml_node&)> on_element;
    std::function<void(std::string_view name)> on_close;
    ByteSink on_output;
  };

  explicit XmlStream(Reader reader) : m_reader(std::move(reader)) {}

  void feed(std::string_view bytes);
  void finish();

 private:
  /// How many bytes the element at the front has taken: 0 if it is none, and nothing if more must
  /// come before that is known.
  std::optional<std::size_t> take_element(std::string_view text);
  bool take_parsed(std::string_view xml);
  void output(std::string_view bytes);
  void end_output();

  Reader m_reader;
  std::string m_unread;
  /// White space that may be the report's own indentation.
  std::string m_blank;
  bool m_is_in_output = false;
};

/// The first element of this name in a program's output, as a document. Empty if there is none.
pugi::xml_document element_in(std::string_view output, std::string_view name);

}  // namespace assay::cmake
