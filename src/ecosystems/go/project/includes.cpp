#include "ecosystems/go/project/includes.hpp"

#include <set>

#include "base/fs/files.hpp"
#include "base/fs/paths.hpp"
#include "base/text/regex.hpp"

namespace assay::go {
namespace {

/// The values of these options, whether or not a space comes before them.
Strings values_of(const Strings& flags, std::initializer_list<std::string_view> options) {
  Strings values;
  for (std::size_t index = 0; index < flags.size(); ++index) {
    for (const std::string_view option : options) {
      if (std::string_view value = flags[index]; consume(value, option)) {
        values.emplace_back(value.empty() && index + 1 < flags.size() ? flags[index + 1] : value);
      }
    }
  }
  return values;
}

}  // namespace

std::vector<Input> included_by(const std::string& folder, const Strings& sources,
                               const Strings& compiler_flags) {
  static const Regex directive(
      R"re((?:#[ \t]*(?:include|include_next|import|embed)|\.incbin|\.include|%include)[ \t]*\\?(?:["<]([^">\\\n]+)|([A-Z_]\w*)))re");
  Strings searched{folder};
  for (const std::string& value :
       values_of(compiler_flags, {"-I", "-iquote", "-isystem", "-idirafter"})) {
    searched.push_back(normal_path(join_path(folder, value)));
  }
  std::set<std::string> seen;
  Strings pending;
  std::vector<Input> inputs;
  for (const std::string& name : sources) {
    pending.push_back(*seen.insert(join_path(folder, name)).first);
  }
  const auto add = [&](std::string_view name, std::string_view near) {
    Strings places = searched;
    places.emplace_back(near);
    for (const std::string& place : places) {
      if (const std::string path = normal_path(join_path(place, name));
          !is_folder(path) && seen.insert(path).second) {
        inputs.push_back({path});
        pending.push_back(path);
      }
    }
  };
  for (const std::string& name : values_of(compiler_flags, {"-include", "-imacros"})) {
    add(name, folder);
  }
  bool is_computed = false;
  while (!pending.empty()) {
    const std::string file = std::move(pending.back());
    pending.pop_back();
    const std::string text = is_file(file) ? read_file(file).value_or("") : "";
    for (std::string_view rest = text; const auto match = directive.find(rest);) {
      rest = std::string_view(match->at(0).end(), rest.end());
      is_computed = is_computed || match->at(1).empty();
      if (!match->at(1).empty()) {
        add(match->at(1), parent_of(file));
      }
    }
  }
  // A macro can name any header that the compiler would find.
  for (const std::string& place : is_computed ? searched : Strings()) {
    inputs.push_back({place, Input::Shape::files_below, ".h .hh .hpp .hxx .inc .inl .def .c"});
  }
  return inputs;
}

}  // namespace assay::go
