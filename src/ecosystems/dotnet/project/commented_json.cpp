#include "ecosystems/dotnet/project/commented_json.hpp"

#include "base/fs/manifest_file.hpp"

namespace assay::dotnet {
namespace {

/// Of the comment, the string or the single byte with which `text` starts.
std::size_t size_of_piece(std::string_view text) {
  std::size_t end = 1;
  if (text.starts_with("//")) {
    end = text.find('\n');
  } else if (text.starts_with("/*")) {
    end = std::min(text.find("*/", 2), text.size()) + 2;
  } else if (text.starts_with('"')) {
    while (end < text.size() && text[end] != '"') {
      end += text[end] == '\\' ? 2 : 1;
    }
    ++end;
  }
  return std::min(end, text.size());
}

}  // namespace

Result<CommentedJson> parse_commented_json(std::string_view text) {
  CommentedJson json;
  std::string plain;
  std::string_view last;
  int depth = 0;
  while (!text.empty()) {
    const std::string_view piece = text.substr(0, size_of_piece(text));
    text.remove_prefix(piece.size());
    if (piece.starts_with("//") || piece.starts_with("/*") || trim(piece).empty()) {
      continue;
    }
    if (piece == "{" || piece == "[") {
      ++depth;
    } else if (piece == "}" || piece == "]") {
      --depth;
      plain.resize(plain.size() - (last == "," ? 1 : 0));
    } else if (piece == ":" && depth == 2) {
      json.inner_names.push_back(Json::parse(last).value_or(Json()).text());
    }
    plain += last = piece;
  }
  return Json::parse(plain).map([&](Json value) {
    json.value = std::move(value);
    return std::move(json);
  });
}

Result<CommentedJson> read_commented_json(const std::string& file) {
  return read_manifest_file(file).and_then(
      [](const std::string& text) { return parse_commented_json(without_bom(text)); });
}

}  // namespace assay::dotnet
