// The browser's files, which cmake/bundle_page.cmake has made into string literals.

#include "agent/routes/routes.hpp"

namespace smelt::agent {
namespace {

constexpr const char* html =
#include "index.html.inc"
    ;
constexpr const char* script =
#include "main.js.inc"
    ;
constexpr const char* style =
#include "main.css.inc"
    ;

} // namespace

http::Routes page_routes() {
    const auto file = [](const std::string& type, const char* text) {
        return http::Route{[=](const http::Request&) { return http::Response{type + "; charset=utf-8", text}; }};
    };
    return {{"GET /", file("text/html", html)},
            {"GET /main.js", file("text/javascript", script)},
            {"GET /main.css", file("text/css", style)}};
}

} // namespace smelt::agent
