#pragma once

#include <tree_sitter/api.h>
#include <memory>
#include <string>
#include <unordered_map>
#include <vector>

namespace assay::syntax {

using TreePointer = std::shared_ptr<TSTree>;

/// The parses of a file's last scan, which make the next scan cost only as much as the edit between
/// them. A scan may parse the file whole or in pieces.
class Memory {
 public:
  /// Comes before each scan.
  void turn();
  /// Without a memory, pass null.
  static TreePointer parse(Memory* memory, const TSLanguage* grammar, std::string_view text);

 private:
  struct Parse {
    std::string text;
    TreePointer tree;
  };
  using ParsePointer = std::shared_ptr<const Parse>;

  std::vector<ParsePointer> m_current;
  std::vector<ParsePointer> m_earlier;
  std::unordered_map<std::string_view, ParsePointer> m_earlier_by_text;
};

}  // namespace assay::syntax
