#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/tree/node.hpp"

namespace assay {

/// What the source does to keep other tests from running, or this one.
enum class Marker : std::uint8_t { impossible, none, focus, exclusion };

/// How the children of a node become known.
enum class Children : std::uint8_t {
  /// Its runner lists them, or the source says nothing of them.
  listed,
  /// Running it starts them. The source shows none whose name it cannot tell.
  started,
  /// There may be some whose names the source cannot tell.
  computed,
};

/// Something in a source that its author should look at.
struct SourceDiagnostic {
  enum class Topic : std::uint8_t { mistake, leftover, focus, slowdown };

  Topic topic = Topic::mistake;
  Location location;
  std::string message;

  auto operator<=>(const SourceDiagnostic&) const = default;
};

/// A test or a group, as a source file shows it.
struct Declaration {
  static constexpr char k_any_text = '\0';
  std::string key;
  std::string label;
  Kind kind = Kind::test;
  int line = 0;
  int end_line = 0;
  /// The lines before `line` that belong to it, such as attributes.
  int lines_above = 0;
  std::string description;
  /// Its title is a template that makes any number of nodes, with `k_any_text` for each gap. It
  /// stands in for them until a runner has reported one.
  std::string pattern;
  /// Its name is only known at run time. It makes no node, but its children can locate nodes.
  bool computed = false;
  /// It also locates the children that its runner reports, as a parameterised test does.
  bool covers_children = false;
  /// It is a group whose children all lie within it, unlike one that is spread over files.
  bool encloses = false;
  /// The source shows a sibling of the same name.
  bool has_namesakes = false;
  /// It has only been seen while its file did not parse.
  bool tentative = false;
  bool has_snapshots = false;
  /// Its label is a condition, which a specification puts after "when".
  bool is_condition = false;
  /// It may have no tests, as a class that only inherits may not. It makes no node, but locates
  /// one.
  bool only_locates = false;
  Children subtests = Children::listed;
  Marker marker = Marker::impossible;
  /// Where the word that carries the marker starts on `line`, in bytes.
  int column = 0;
  /// Only linking sets these two: its file if that is not its scan's, and its runner's name for it.
  std::string file;
  std::string handle;
  std::vector<Declaration> children;

  bool operator==(const Declaration&) const = default;
};

struct FileScan {
  std::string file;
  std::vector<Declaration> declarations;
  /// False for a half-written file, whose declarations may be incomplete.
  bool parsed = true;
  /// The source does not tell where its declarations sit in the project (in which program, say).
  bool floating = false;
  /// Floating, and its names are the project's rather than the file's, as namespaces are. Until a
  /// runner reports them they show without their file, and a group serves every node of its name.
  bool by_name = false;
  /// Its one declaration is the file itself, with the file as its key. That shows under the root
  /// until a runner reports it, there or in any number of the root's groups.
  bool is_node = false;
  /// Decides which of several equal declarations in a project comes first, before the file's name.
  int rank = 0;
  /// The line that stands for the whole file, such as Go's `package` clause.
  int heading_line = 1;

  /// What the ecosystem needs to link it with the project's other scans, in a form of its own.
  std::string facts;
  /// From linking.
  std::vector<SourceDiagnostic> remarks;

  bool operator==(const FileScan&) const = default;
};

/// Rewrites a project's scans where a declaration has parts in several files.
using Linker = void (*)(std::vector<FileScan>& scans);

/// Lets a file that does not parse keep what it declared when it last did.
void keep_while_broken(FileScan& scan, const FileScan& earlier);

/// The compact form that the store caches.
std::string encode(const FileScan& scan);
std::optional<FileScan> decode_scan(std::string_view bytes);

}  // namespace assay
