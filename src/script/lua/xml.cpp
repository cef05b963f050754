// An element is a table: {name = "", attributes = {}, children = {}, text = ""}.

#include "base/text.hpp"
#include "script/lua/library.hpp"
#include "script/lua/stack.hpp"
#include "script/lua/vm.hpp"

#include <fmt/core.h>
#include <pugixml.hpp>

#include <algorithm>
#include <sstream>

namespace smelt::script::lua {
namespace {

void push_element(lua_State* state, pugi::xml_node element, int depth) {
    descend(state, depth, "the XML");
    lua_newtable(state);
    lua_pushstring(state, element.name());
    lua_setfield(state, -2, "name");

    lua_newtable(state);
    for (const pugi::xml_attribute attribute : element.attributes()) {
        lua_pushstring(state, attribute.value());
        lua_setfield(state, -2, attribute.name());
    }
    lua_setfield(state, -2, "attributes");

    lua_newtable(state);
    std::string text;
    lua_Integer position = 0;
    for (const pugi::xml_node child : element.children()) {
        text += child.value();
        if (child.type() != pugi::node_element) continue;
        push_element(state, child, depth + 1);
        lua_rawseti(state, -2, ++position);
    }
    lua_setfield(state, -2, "children");
    push_text(state, text);
    lua_setfield(state, -2, "text");
}

std::string checked_name(lua_State* state, int index, std::string_view what) {
    std::string name = expect_name(state, index, what);
    const auto may_start = [](unsigned char c) { return std::isalpha(c) || c == '_' || c == ':' || c >= 0x80; };
    const auto may_follow = [&](unsigned char c) { return may_start(c) || std::isdigit(c) || c == '-' || c == '.'; };
    if (!is_utf8(name) || !may_start(name[0]) || !std::ranges::all_of(name, may_follow)) {
        throw Error(fmt::format("XML doesn't allow '{}' as {}", name, what));
    }
    return name;
}

std::string checked_value(lua_State* state, int index, std::string_view what) {
    if (!lua_isstring(state, index) && !lua_isboolean(state, index)) throw wrong_type(state, index, what, "a string");
    luaL_tolstring(state, index, nullptr);
    std::string text(text_at(state, -1));
    lua_pop(state, 1);
    const auto is_control = [](unsigned char c) { return c < ' ' && c != '\t' && c != '\n' && c != '\r'; };
    if (!is_utf8(text) || std::ranges::any_of(text, is_control)) {
        throw Error(fmt::format("{} must be UTF-8 without control characters", what));
    }
    return text;
}

void append_element(lua_State* state, int table, pugi::xml_node parent, int depth) {
    descend(state, depth, "the element holds itself, or");
    if (!lua_istable(state, table)) throw wrong_type(state, table, "an element", "a table");
    lua_getfield(state, table, "name");
    pugi::xml_node element = parent.append_child(checked_name(state, -1, "an element's name").c_str());

    if (lua_getfield(state, table, "attributes") != LUA_TNIL) {
        if (!lua_istable(state, -1)) throw wrong_type(state, -1, "an element's attributes", "a table");
        for_each_entry(state, -1, [&](int key, int value) {
            element.append_attribute(checked_name(state, key, "an attribute's name").c_str())
                .set_value(checked_value(state, value, "an attribute's value").c_str());
        });
    }
    if (lua_getfield(state, table, "text") != LUA_TNIL) {
        const std::string text = checked_value(state, -1, "an element's text");
        if (!text.empty()) element.text().set(text.c_str());
    }
    if (lua_getfield(state, table, "children") != LUA_TNIL) {
        if (!list_length(state, -1)) throw wrong_type(state, -1, "an element's children", "a list");
        for_each_entry(state, -1, [&](int, int child) { append_element(state, child, element, depth + 1); });
    }
}

int decode(lua_State* state) {
    const std::string_view text = expect_text(state, 1, "the argument of xml.decode");
    pugi::xml_document document;
    const pugi::xml_parse_result result = document.load_buffer(text.data(), text.size());
    if (!result) {
        const auto line = std::ranges::count(text.substr(0, result.offset), '\n') + 1;
        throw Error(fmt::format("bad XML at line {}: {}", line, fold_case(result.description())));
    }
    const pugi::xml_node root = document.document_element();
    for (pugi::xml_node node = root.next_sibling(); node; node = node.next_sibling()) {
        if (node.type() == pugi::node_element) throw Error("bad XML: there is more than one root element");
    }
    push_element(state, root, 0);
    return 1;
}

int encode(lua_State* state) {
    pugi::xml_document document;
    append_element(state, 1, document, 0);
    std::ostringstream text;
    document.save(text, "  ", pugi::format_indent | pugi::format_no_declaration);
    push_text(state, text.view());
    return 1;
}

int open_module(lua_State* state) {
    constexpr luaL_Reg functions[] = {{"decode", native<decode>}, {"encode", native<encode>}, {}};
    luaL_newlib(state, functions);
    return 1;
}

} // namespace

void open_xml(lua_State* state) {
    luaL_requiref(state, "xml", open_module, true);
}

} // namespace smelt::script::lua
