#include "model/exchange/ply_table.hpp"

#include "base/text.hpp"

#include <fmt/core.h>

namespace smelt::model::exchange::ply {
namespace {

struct TypeTraits {
    std::string_view name;
    std::string_view sized_name;
    std::size_t size = 0;
};

/// In the order of Type.
constexpr std::array<TypeTraits, 8> types{{
    {"char", "int8", 1},
    {"uchar", "uint8", 1},
    {"short", "int16", 2},
    {"ushort", "uint16", 2},
    {"int", "int32", 4},
    {"uint", "uint32", 4},
    {"float", "float32", 4},
    {"double", "float64", 8},
}};

Type parse_type(std::string_view word) {
    for (std::size_t i = 0; i < types.size(); ++i) {
        if (is_keyword(word, types[i].name) || is_keyword(word, types[i].sized_name)) return static_cast<Type>(i);
    }
    throw Error("expected a property's type but found " + quote(word));
}

Property read_property(Scanner& text) {
    Property property;
    if (is_keyword(text.peek(), "list")) {
        text.word();
        property.length_type = parse_type(text.word());
    }
    property.type = parse_type(text.word());
    property.name = fold_case(text.word());
    return property;
}

template <typename T>
double read_binary(ByteReader& reader, bool is_big_endian) {
    auto bytes = reader.read<std::array<std::uint8_t, sizeof(T)>>();
    if (is_big_endian) std::ranges::reverse(bytes);
    return std::bit_cast<T>(bytes);
}

} // namespace

Reader::Reader(ByteView file) : whole_(text_of(file)), text_(whole_), bytes_(as_bytes(whole_)) {
    text_.with_line([&] { read_header(); });
    // Exactly one line ending follows the header: the data may well start with a byte that looks like another.
    const std::string_view rest = whole_.substr(text_.offset());
    bytes_.seek(text_.offset() + (rest.starts_with("\r\n") ? 2 : rest.empty() ? 0 : 1));
    check_counts();
}

void Reader::read_header() {
    text_.expect("ply");
    for (std::string_view word = text_.any_word(); !is_keyword(word, "end_header"); word = text_.any_word()) {
        if (word.empty()) throw Error("the file is truncated: it ends in the header");
        if (is_keyword(word, "format")) {
            static const std::vector<std::string> names{"ascii", "binary_little_endian", "binary_big_endian"};
            const std::string_view name = text_.word();
            const auto found = std::ranges::find(names, fold_case(name));
            if (found == names.end()) throw Error("unknown format " + quote(name), did_you_mean(name, names));
            encoding_ = static_cast<Encoding>(found - names.begin());
        } else if (is_keyword(word, "element")) {
            const std::string name = fold_case(text_.word());
            const std::int64_t count = to_integer(text_.word());
            if (count < 0) throw Error("an element's count is negative");
            elements_.push_back({name, static_cast<std::size_t>(count)});
        } else if (is_keyword(word, "property")) {
            if (elements_.empty()) throw Error("a property comes before any element");
            elements_.back().properties.push_back(read_property(text_));
        } else if (is_keyword(word, "comment") && is_keyword(text_.word(), "texturefile")) {
            textures_.push_back(text_.rest_of_line());
        }
        text_.skip_line();
    }
    text_.skip_line();
}

void Reader::check_counts() const {
    // As text, a value is at least a digit and a space, and the last needs no space.
    std::size_t room = bytes_.remaining() + (encoding_ == Encoding::Text ? 1 : 0);
    for (const Element& element : elements_) {
        std::size_t row_size = 0;
        for (const Property& property : element.properties) {
            const auto first = static_cast<std::size_t>(property.length_type.value_or(property.type));
            row_size += encoding_ == Encoding::Text ? 2 : types[first].size;
        }
        if (row_size > 0 && element.count > room / row_size) {
            throw Error(fmt::format("the file is truncated: it is too short for {} of {}",
                                    count_of(element.count, "row"), quote(element.name)));
        }
        room -= element.count * row_size;
    }
}

double Reader::read_value(Type type) {
    if (encoding_ == Encoding::Text) return to_number(text_.any_word());
    constexpr std::array readers{read_binary<std::int8_t>,   read_binary<std::uint8_t>, read_binary<std::int16_t>,
                                 read_binary<std::uint16_t>, read_binary<std::int32_t>, read_binary<std::uint32_t>,
                                 read_binary<float>,         read_binary<double>};
    return readers[static_cast<std::size_t>(type)](bytes_, encoding_ == Encoding::BigEndian);
}

void Reader::read_row(const Element& element, Row& row) {
    for (std::size_t i = 0; i < row.size(); ++i) {
        const Property& property = element.properties[i];
        const double length = property.length_type ? read_value(*property.length_type) : 1;
        if (!(length >= 0 && length <= static_cast<double>(bytes_.remaining()))) {
            throw Error(
                fmt::format("the file is truncated: it has no room for {} of {}", length, quote(property.name)));
        }
        row[i].clear();
        for (auto left = static_cast<std::size_t>(length); left > 0; --left)
            row[i].push_back(read_value(property.type));
    }
    if (encoding_ == Encoding::Text && !text_.word().empty())
        throw Error(fmt::format("a row of {} doesn't have the values that the header declares", quote(element.name)));
}

void Reader::read_rows(const Element& element, const std::function<void(const Row&)>& use) {
    Row row(element.properties.size());
    const auto read_all = [&] {
        for (std::size_t i = 0; i < element.count && !row.empty(); ++i) {
            read_row(element, row);
            use(row);
        }
    };
    encoding_ == Encoding::Text ? text_.with_line(read_all) : read_all();
}

} // namespace smelt::model::exchange::ply
