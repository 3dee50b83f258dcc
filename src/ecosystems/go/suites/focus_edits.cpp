#include "ecosystems/go/suites/focus_edits.hpp"

#include <algorithm>

#include "ecosystems/go/suites/suite_facts.hpp"

namespace assay::go {
namespace {

struct Renaming {
  std::string_view from;
  std::string to;
  /// For a method, its receiver's type.
  std::string receiver;
  /// The import path by which the external test package knows a type of the package itself.
  std::string_view import_path;
  /// The other types that have a method of its name.
  std::set<std::string, std::less<>> namesakes;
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
      if (m_is_home && is_sibling && !m_renaming.receiver.empty()) {
        take(method->name);
      }
      walk(evaluator.parse(item), method.value_or(Signature()));
    }
    if (m_is_in_doubt) {
      return fail(
          "several types have a method {}, and assay cannot tell which one a call means: rename it "
          "with gopls",
          m_renaming.from);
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

  void take_call(std::string_view owner, std::string_view member, const Signature& within) {
    const bool is_on_receiver = !within.receiver.empty() && owner == within.receiver_variable;
    if (m_renaming.namesakes.empty() ||
        (m_is_home && is_on_receiver && within.receiver == m_renaming.receiver)) {
      take(member);
    } else if (member == m_renaming.from &&
               (!is_on_receiver || !m_renaming.namesakes.contains(within.receiver))) {
      m_is_in_doubt = true;
    }
  }

  void walk(syntax::Node top, const Signature& within) {
    for (std::vector<syntax::Node> pending{top}; !pending.empty();) {
      const syntax::Node node = pending.back();
      pending.pop_back();
      const bool is_type = node.type() == "qualified_type";
      const std::string_view owner = node.field(is_type ? "package" : "operand").text();
      const std::string_view member = node.field(is_type ? "name" : "field").text();
      if (!m_renaming.receiver.empty()) {
        take_call(owner, m_imports.path_of(owner).empty() ? member : "", within);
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
  bool m_is_in_doubt = false;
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
  Renaming renaming{
      .from = node.label,
      .to = fmt::format("{}{}", order.marker == Marker::none ? "" : prefix,
                        without_marker(node.label)),
      .receiver = node.kind == Kind::group ? "" : receiver_at(order.text, node.location.line),
      .import_path = variant == 0 ? std::string_view(order.tree.root().label) : ""};
  for (const FileScan& scan : scans) {
    for (const MethodFacts& method : facts_in(scan).methods) {
      if (method.name == renaming.from &&
          (method.receiver != renaming.receiver || scan.rank != variant)) {
        renaming.namesakes.insert(method.receiver);
      }
    }
  }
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
