#include "perfd/report/flame_page.hpp"

#include <fmt/format.h>

#include "web/dashboard.hpp"

namespace perfd {
namespace {

/// Only a `<` can end a script element or open a comment in it. JSON has them only in its strings,
/// where the escape means the same.
std::string as_script_data(const Json& value) {
  std::string data;
  for (const char letter : to_text(value)) {
    if (letter == '<') {
      data += "\\u003c";
    } else {
      data += letter;
    }
  }
  return data;
}

}  // namespace

std::string flame_page(const Json& profile) {
  return fmt::format(R"(<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
      content="default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'">
<title>Profile</title>
<style>{}</style>
</head>
<body>
<noscript>The flame graph needs JavaScript.</noscript>
<script id="profile" type="application/json">{}</script>
<script>{}</script>
</body>
</html>
)",
                     web::flame_style, as_script_data(profile), web::flame_script);
}

}  // namespace perfd
