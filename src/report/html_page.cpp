#include "report/html_page.hpp"

#include "base/text/text.hpp"
#include "base/time.hpp"
#include "sessions/runtime.hpp"

namespace assay {

std::string html_page(std::string_view title, std::string_view assets, std::string_view data,
                      std::string_view body) {
  const std::string now = utc_text(WallClock::now());
  const std::string minute = replace_all(now.substr(0, now.rfind(':')), "T", " ");
  return fmt::format(R"(<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{0}</title>
<style>
{1}</style>
</head>
<body>
<hgroup><h1>{0}</h1><p>Written <time datetime="{2}">{3} UTC</time></p></hgroup>
{4}<script type="application/json" id="data">{5}</script>
<script>
{6}</script>
</body>
</html>
)",
                     title, runtime_text(fmt::format("{}.css", assets)), now, minute, body,
                     replace_all(data, "<", "\\u003c"), runtime_text(fmt::format("{}.js", assets)));
}

}  // namespace assay
