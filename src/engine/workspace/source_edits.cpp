#include "engine/workspace/source_edits.hpp"

#include <algorithm>
#include <ranges>

#include "base/fs/paths.hpp"

namespace assay {
namespace {

std::size_t start_of_line(std::string_view text, int line) {
  std::size_t offset = 0;
  for (; line > 1; --line) {
    offset = text.find('\n', offset) + 1;
  }
  return offset;
}

}  // namespace

std::string edited(std::string text, const std::set<TextEdit>& edits) {
  const std::size_t start = text.size() - without_bom(text).size();
  for (const TextEdit& edit : std::views::reverse(edits)) {
    text.replace(start + edit.offset, edit.size, edit.text);
  }
  return text;
}

Result<std::string_view> SourceTexts::read(const std::string& file) {
  if (const auto text = m_unsaved ? m_unsaved(file) : std::nullopt) {
    return without_bom(*text);
  }
  if (const auto known = m_texts.find(file); known != m_texts.end()) {
    return without_bom(known->second);
  }
  return read_file(join_path(m_root, file)).map([&](std::string text) {
    return without_bom(m_texts[file] = std::move(text));
  });
}

Result<> SourceTexts::apply(const Edits& edits) const {
  std::vector<Replacement> replacements;
  for (const auto& [file, own] : edits) {
    const std::string& text = m_texts.at(file);
    replacements.push_back({join_path(m_root, file), text, edited(text, own)});
  }
  return replace_files(replacements);
}

const Node* markable_node(const Node& node) {
  if (node.declaration != nullptr && node.declaration->marker != Marker::impossible) {
    return &node;
  }
  return node.parent == nullptr ? nullptr : markable_node(*node.parent);
}

Result<> add_marker_edits(const Ecosystem& ecosystem, const Tree& tree, const Node& node,
                          Marker marker, SourceTexts& texts, Edits& edits) {
  const std::string& file = node.location.file;
  const Result<std::string_view> text = texts.read(file);
  if (!text) {
    return fail(text.error());
  }
  const FileScan scan = ecosystem.scan(file, *text, nullptr);
  if (!scan.parsed) {
    return fail("{} does not parse: repair it first", file);
  }
  if (std::ranges::count(tree.scans(), scan) == 0) {
    return fail("{} has changed since it was read: try again", file);
  }
  const Declaration& declaration = *node.declaration;
  const MarkOrder order{tree,
                        node,
                        marker,
                        *text,
                        start_of_line(*text, declaration.line) + declaration.column,
                        std::bind_front(&SourceTexts::read, &texts)};
  return ecosystem.editor->mark(order).map([&](Edits own) {
    for (auto& [changed, changes] : own) {
      edits[changed].merge(changes);
    }
  });
}

std::vector<ScaffoldTarget> scaffold_targets(const std::string& file, std::string_view text,
                                             int line) {
  std::vector<ScaffoldTarget> targets;
  for (const Ecosystem& ecosystem : all_ecosystems()) {
    if (const SourceEditor* editor = ecosystem.editor.get()) {
      std::ranges::move(editor->scaffold_targets(file, without_bom(text), line),
                        std::back_inserter(targets));
    }
  }
  return targets;
}

Result<std::string> write_scaffold(FileIndex& files, const std::string& target) {
  for (const Ecosystem& ecosystem : all_ecosystems()) {
    const SourceEditor* editor = ecosystem.editor.get();
    const auto made = editor == nullptr ? std::nullopt : editor->scaffold(files, target);
    if (!made) {
      return fail(made.error());
    }
    if (const std::optional<NewFile>& fresh = *made) {
      if (status_of(files.absolute(fresh->file))) {
        return fail("{} exists already, and is left as it is: add the tests to it, or move it",
                    fresh->file);
      }
      return write_new_file(files.absolute(fresh->file), fresh->text).map([&] {
        return fresh->file;
      });
    }
  }
  return fail("'{}' names nothing to write tests for: give FILE.go, FILE.go:LINE or FOLDER.Type",
              target);
}

}  // namespace assay
