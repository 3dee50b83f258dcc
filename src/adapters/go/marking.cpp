#include "adapters/go/marking.hpp"

#include <algorithm>

#include "adapters/go/suite_facts.hpp"

namespace assay::go {
namespace {

struct Renaming {
  std::string_view from;
  std::string to;
  /// For a method, its receiver's type.
  std::string receiver;
  /// The import path by which the external test package knows a type of the package itself.
  std::string_view import_path;
};

class Renamer {
 public:
  /// `is_home` says that the file is of the package that declares the name.
  Renamer(const Renaming& renaming, std::string_view text, bool is_home)
      : m_renaming(renaming),
        m_outline(outline_of(text)),
        m_imports(m_outline),
        m_is_home(is_home) {}

  Result<std::set<TextEdit>> edits() {
    Evaluator evaluator(m_outline, nullptr);
    for (const Item& item : m_outline.items) {
      const auto method = signature_of(item);
      const bool is_sibling = method && method->receiver == m_renaming.receiver;
      const bool is_rival = m_renaming.receiver.empty()
                                ? item.name == m_renaming.to
                                : is_sibling && method->name == m_renaming.to;
      if (m_is_home && is_rival) {
        return fail("{} exists already, so {} cannot take its name", m_renaming.to,
                    m_renaming.from);
      }
      if (!contains(item.text, m_renaming.from)) {
        continue;
      }
      if (m_renaming.receiver.empty()) {
        walk(evaluator.parse(item), "");
      } else if (m_is_home && is_sibling) {
        take(method->name);
        walk(evaluator.parse(item), method->receiver_variable);
      }
    }
    return std::move(m_edits);
  }

 private:
  void take(std::string_view word) {
    if (word == m_renaming.from) {
      m_edits.insert({static_cast<std::size_t>(word.data() - m_outline.source.data()), word.size(),
                      m_renaming.to});
    }
  }

  void walk(syntax::Node top, std::string_view receiver_variable) {
    for (std::vector<syntax::Node> pending{top}; !pending.empty();) {
      const syntax::Node node = pending.back();
      pending.pop_back();
      const bool is_type = node.type() == "qualified_type";
      const std::string_view owner = node.field(is_type ? "package" : "operand").text();
      const std::string_view member = node.field(is_type ? "name" : "field").text();
      if (!m_renaming.receiver.empty()) {
        take(owner == receiver_variable ? member : "");
      } else if (const std::string_view path = m_imports.path_of(owner);
                 !path.empty() && !member.empty()) {
        take(path == m_renaming.import_path ? member : "");
        continue;
      } else if (m_is_home && node.type().ends_with("identifier")) {
        take(node.text());
      }
      std::ranges::copy_if(
          node.children(), std::back_inserter(pending),
          [&](const syntax::Node& child) { return contains(child.text(), m_renaming.from); });
    }
  }

  const Renaming& m_renaming;
  Outline m_outline;
  Imports m_imports;
  bool m_is_home;
  std::set<TextEdit> m_edits;
};

std::string receiver_at(std::string_view text, int line) {
  const Outline outline = outline_of(text);
  const auto item = std::ranges::find(outline.items, line, &Item::line);
  return std::string(
      item == outline.items.end() ? "" : signature_of(*item).value_or(Signature()).receiver);
}

}  // namespace

Result<Edits> rename_for_marker(const MarkOrder& order) {
  const Node& node = order.node;
  const std::vector<FileScan>& scans = order.tree.scans();
  const int variant = std::ranges::find(scans, node.location.file, &FileScan::file)->rank;
  const std::string_view prefix = order.marker == Marker::focus ? "F_" : "X_";
  const Renaming renaming{
      .from = node.label,
      .to = fmt::format("{}{}", order.marker == Marker::none ? "" : prefix,
                        without_marker(node.label)),
      .receiver = node.kind == Kind::group ? "" : receiver_at(order.text, node.location.line),
      .import_path = variant == 0 ? std::string_view(order.tree.root().label) : ""};
  Edits edits;
  for (const FileScan& scan : scans) {
    if (is_harness_file(scan.file)) {
      continue;
    }
    auto own = order.read(scan.file).and_then([&](std::string_view text) {
      return Renamer(renaming, text, scan.rank == variant).edits();
    });
    if (!own) {
      return fail(own.error());
    }
    if (!own->empty()) {
      edits[scan.file] = std::move(*own);
    }
  }
  return edits;
}

}  // namespace assay::go
