#include "blk/write.hpp"

#include "blk/statements.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace smelt::blk {
namespace {

std::string in_quotes(std::string_view text) {
    constexpr std::string_view special = "\n\r\t\"~", escapes = "nrt\"~";
    std::string spelled = "\"";
    for (const char c : text) {
        const auto position = special.find(c);
        if (position != special.npos) spelled += '~';
        spelled += position == special.npos ? c : escapes[position];
    }
    return spelled + '"';
}

struct Speller {
    std::string operator()(const std::string& text) const { return in_quotes(text); }
    std::string operator()(bool flag) const { return flag ? "yes" : "no"; }
    std::string operator()(std::int64_t number) const { return fmt::to_string(number); }
    std::string operator()(float number) const { return fmt::to_string(number); }

    template <typename T>
    std::string operator()(const std::vector<T>& numbers) const {
        if (type != Type::Matrix) return fmt::to_string(fmt::join(numbers, ", "));
        const auto column = [&](std::ptrdiff_t i) {
            return fmt::join(numbers.begin() + 3 * i, numbers.begin() + 3 * i + 3, ", ");
        };
        return fmt::format("[[{}] [{}] [{}] [{}]]", column(0), column(1), column(2), column(3));
    }

    Type type;
};

void add_block(std::string& text, const Block& block, std::size_t indent);

void add_contents(std::string& text, const Block& block, std::size_t indent) {
    for (const Parameter& parameter : block.parameters) text.append(indent, ' ').append(write(parameter)) += '\n';
    for (const Block& inner : block.blocks) {
        add_block(text, inner, indent);
        text += '\n';
    }
}

void add_block(std::string& text, const Block& block, std::size_t indent) {
    text.append(indent, ' ').append(write_name(block.name)) += "{\n";
    add_contents(text, block, indent + 2);
    text.append(indent, ' ') += '}';
}

} // namespace

std::string write_name(std::string_view name) {
    if (name.empty()) return in_quotes("@null");
    return std::ranges::all_of(name, is_name_character) ? std::string(name) : in_quotes(name);
}

std::string write(const Parameter& parameter) {
    return fmt::format("{}:{}={}", write_name(parameter.name), to_string(parameter.type),
                       std::visit(Speller{parameter.type}, parameter.value));
}

std::string write(const Block& block) {
    std::string text;
    add_block(text, block, 0);
    return text;
}

std::string write_contents(const Block& block) {
    std::string text;
    add_contents(text, block, 0);
    return text;
}

} // namespace smelt::blk
