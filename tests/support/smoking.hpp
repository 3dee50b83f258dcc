#pragma once

#include "support/assay.hpp"

namespace assay::test {

/// Its workspace is an extension for the Bible app. Nothing on PATH is needed.
class SmokeTest : public AssayTest {
 protected:
  SmokeTest() {
    write_manifest(R"("ui:verse-hover")");
    box.write("smoke.corpus.json",
              R"({"mode": "replace", "verseIds": [1001001, 43003016, 66022021]})");
    write_hover("");
  }

  void write_manifest(std::string_view permissions) const {
    box.write("extension.json", fmt::format(R"({{"id": "ext.me.hello", "name": "Hello",
      "version": "1.2.3", "publisher": "me", "engines": {{"bibleApp": "^1.0.0"}},
      "main": "dist/main.js", "activationEvents": ["onStartup"], "permissions": [{}]}})",
                                            permissions));
  }

  /// `body`, on line 2, runs for the second of the three verses. `rest` ends `activate`.
  void write_hover(std::string_view body, std::string_view rest = "") const {
    box.write("dist/main.js", fmt::format(R"(let api; async function hover(id) {{
      if (id === 43003016) {{ {} }}
      return [];
    }}
    exports.activate = async (given) => {{
      api = given;
      await api.runtime.expose("hover", hover);
      await api.ui.registerVerseHover({{id: "tip", hoverEndpoint: "hover"}});
      {}
    }};)",
                                          body, rest));
  }

  [[nodiscard]] Answer smoke(const Strings& arguments = {}) const {
    Strings all{"smoke", "--json"};
    append(all, arguments);
    return assay(std::move(all));
  }
};

}  // namespace assay::test
