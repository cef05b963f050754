#include "model/exchange/collada/document.hpp"

#include "base/text.hpp"
#include "model/percent_decode.hpp"

#include <fmt/core.h>

#include <charconv>

namespace smelt::model::exchange::collada {
namespace {

constexpr std::size_t most_vertices_per_byte = 16;
constexpr std::string_view white_space = " \t\r\n";

void for_each_word(Element element, const auto& use) {
    Scanner text(element.child_value());
    for (std::string_view word = text.any_word(); !word.empty(); word = text.any_word()) use(word);
}

void check_length(Element array, std::size_t length) {
    const std::size_t declared = size_attribute(array, "count", 0);
    if (declared > length)
        throw Error(fmt::format("<{}> declares {} and has {}", array.name(), count_of(declared, "value"), length));
}

Error missing(Element from, std::string_view url, std::string_view kind) {
    const bool is_external = url.find('#') != 0 && url.find('#') != url.npos;
    return Error(fmt::format("<{}> refers to the <{}> {}, which isn't in the file", from.name(), kind, quote(url)),
                 is_external ? "export without references to other files" : "");
}

/// A parameter without a name is one to skip, unless none has a name.
std::vector<std::size_t> choose_columns(Element accessor, std::size_t stride) {
    std::vector<std::size_t> columns;
    std::size_t count = 0;
    for (const Element parameter : accessor.children("param")) {
        if (!attribute(parameter, "name").empty()) columns.push_back(count);
        ++count;
    }
    if (count == stride && !columns.empty()) return columns;
    columns.clear();
    for (std::size_t i = 0; i < stride; ++i) columns.push_back(i);
    return columns;
}

} // namespace

Document::Document(ByteView file, const ImportHost& host) : file_(file), host_(host) {
    const pugi::xml_parse_result result = xml_.load_buffer(file.data(), file.size());
    is_utf8_ = result.encoding == pugi::encoding_utf8;
    if (!result) {
        throw Error({.line = line_of(result.offset)}, "the XML is broken: " + fold_case(result.description()),
                    "the file may be truncated");
    }
    if (!is(root(), "COLLADA")) throw Error("the file is XML, but not Collada");
    index_elements();
}

int Document::line_of(std::ptrdiff_t offset) const {
    // Offsets count in the text as pugixml converted it.
    return is_utf8_ && offset >= 0 ? line_at(as_text(file_), offset) : 0;
}

void Document::index_elements() {
    root().find_node([&](Element element) {
        if (element.attribute("id") || std::string_view(element.parent().name()).starts_with("library_")) {
            by_kind_[element.name()].push_back(element);
            // Of two with one id, the first counts unless it is empty.
            Element& known = by_id_[{element.name(), attribute(element, "id")}];
            if (!known.first_child()) known = element;
        }
        return false;
    });
}

Element Document::find(std::string_view kind, std::string_view url) const {
    if (url.starts_with('#')) url.remove_prefix(1);
    auto found = by_id_.find({kind, url});
    if (found == by_id_.end()) found = by_id_.find({kind, percent_decode(url)});
    return found == by_id_.end() ? Element() : found->second;
}

Element Document::follow(Element from, const char* name, std::string_view kind) {
    const Element found = find(kind, attribute(from, name));
    if (!found) warn(missing(from, attribute(from, name), kind).what());
    return found;
}

Element Document::require(Element from, const char* name, std::string_view kind) const {
    return within(from, [&] {
        const Element found = find(kind, attribute(from, name));
        if (!found) throw missing(from, attribute(from, name), kind);
        return found;
    });
}

std::span<const float> Document::floats(Element array) {
    const auto [entry, is_new] = arrays_.try_emplace(array);
    std::vector<float>& values = entry->second;
    if (is_new) {
        within(array, [&] {
            for_each_word(array,
                          [&](std::string_view word) { values.push_back(static_cast<float>(parse_number(word))); });
            check_length(array, values.size());
        });
    }
    return values;
}

Source Document::numbers(Element input, std::size_t least_width) {
    const Element source = require(input, "source", "source");
    return within(source, [&] {
        const Element accessor = source.child("technique_common").child("accessor");
        Element array = source.child("float_array") ? source.child("float_array") : source.child("int_array");
        if (!array) array = require(accessor ? accessor : input, "source", "float_array");
        const std::span<const float> values = floats(array);
        const std::size_t stride = size_attribute(accessor, "stride", 1),
                          offset = size_attribute(accessor, "offset", 0),
                          count = size_attribute(accessor, "count", values.size());
        if (count == 0) return Source();
        if (stride == 0 || offset > values.size() || count > (values.size() - offset) / stride)
            throw Error(fmt::format("the source {} declares more values than it has", quote(attribute(source, "id"))));
        Source found{values.subspan(offset), count, stride, choose_columns(accessor, stride)};
        if (found.width() < least_width) {
            throw Error(fmt::format("the source {} needs {} numbers for each item", quote(attribute(source, "id")),
                                    least_width));
        }
        return found;
    });
}

std::vector<std::string_view> Document::names(Element input) const {
    const Element array = require(input, "source", "source").find_child([](Element child) {
        return std::string_view(child.name()).ends_with("_array");
    });
    std::vector<std::string_view> words;
    for_each_word(array, [&](std::string_view word) { words.push_back(word); });
    within(array, [&] { check_length(array, words.size()); });
    return words;
}

void Document::count_vertices(std::size_t count) {
    vertices_ += count;
    if (vertices_ > most_vertices_per_byte * file_.size())
        throw Error(fmt::format("the file's {} make more than {} vertices", describe_size(file_.size()),
                                most_vertices_per_byte * file_.size()),
                    "give a mesh fewer morph targets, or its instances fewer sets of materials");
}

void Document::warn(const std::string& message) {
    if (warned_.insert(message).second) host_.warn(message);
}

std::string_view attribute(Element element, const char* name) {
    return trim(element.attribute(name).value(), white_space);
}

std::string_view content(Element element) {
    return trim(element.child_value(), white_space);
}

std::string name_of(Element element) {
    for (const char* name : {"name", "id", "sid"}) {
        if (!attribute(element, name).empty()) return std::string(attribute(element, name));
    }
    return "";
}

Element descendant(Element parent, std::string_view kind) {
    return parent.find_node([&](Element element) { return is(element, kind); });
}

std::size_t size_attribute(Element element, const char* name, std::size_t fallback) {
    if (attribute(element, name).empty()) return fallback;
    const std::int64_t size = to_integer(attribute(element, name));
    if (size < 0) throw Error(fmt::format("the '{}' of <{}> is negative", name, element.name()));
    return size;
}

double parse_number(std::string_view word) {
    if (const auto number = as_number(word)) return *number;
    std::string with_point(word);
    std::ranges::replace(with_point, ',', '.');
    return to_number(as_number(with_point) ? with_point : word);
}

std::vector<double> numbers_in(Element element) {
    std::vector<double> numbers;
    for_each_word(element, [&](std::string_view word) { numbers.push_back(parse_number(word)); });
    return numbers;
}

std::optional<double> number_in(Element element) {
    const std::string_view word = Scanner(content(element)).word();
    return word.empty() ? std::nullopt : std::optional(parse_number(word));
}

Element find_input(Element parent, const char* semantic) {
    return parent.find_child_by_attribute("input", "semantic", semantic);
}

Element required_input(Element parent, const char* semantic) {
    const Element input = find_input(parent, semantic);
    if (!input) throw Error(fmt::format("an <input> for {} is missing", semantic));
    return input;
}

} // namespace smelt::model::exchange::collada
