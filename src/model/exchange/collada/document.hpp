#pragma once

// Collada's XML: finding elements by address, and reading the numbers in them.

#include "model/exchange/scanner.hpp"
#include "model/importer.hpp"

#include <pugixml.hpp>

#include <set>

namespace smelt::model::exchange::collada {

using Element = pugi::xml_node;

/// A <source> of numbers: `count` items of `width()` each. It lasts as long as its document.
struct Source {
    std::span<const float> numbers;
    std::size_t count = 0;
    std::size_t stride = 1;
    std::vector<std::size_t> columns;

    std::size_t width() const { return columns.size(); }
    float at(std::size_t item, std::size_t column) const { return numbers[item * stride + columns[column]]; }

    /// `value` supplies the columns that the source lacks.
    template <std::size_t Size>
    std::array<float, Size> read(std::size_t item, std::array<float, Size> value = {}) const {
        for (std::size_t i = 0; i < std::min(Size, width()); ++i) value[i] = at(item, i);
        return value;
    }
};

class Document {
public:
    /// Throws Error unless it is well-formed XML with <COLLADA> at its root.
    Document(ByteView file, const ImportHost& host);

    Element root() const { return xml_.document_element(); }

    /// All elements of a kind that have an id or lie in a library, in the file's order.
    const std::vector<Element>& all(const std::string& kind) { return by_kind_[kind]; }

    /// The element of this kind that "#id" or "id" names; null if there is none.
    Element find(std::string_view kind, std::string_view url) const;
    /// What an attribute of `from` names. If that is missing, `follow` warns and gives null, and `require` throws.
    Element follow(Element from, const char* attribute, std::string_view kind);
    Element require(Element from, const char* attribute, std::string_view kind) const;

    /// What an <input> names, which must have at least `least_width` numbers for each item.
    Source numbers(Element input, std::size_t least_width = 1);
    std::vector<std::string_view> names(Element input) const;

    /// Counts vertices as they are made. Throws Error once references have multiplied them out of all proportion.
    void count_vertices(std::size_t count);

    /// Says each thing once.
    void warn(const std::string& message);

    /// Calls `read`, and gives any Error from it that has no line yet the line of `element`.
    auto within(Element element, const auto& read) const {
        try {
            return read();
        } catch (const Error& error) {
            if (error.diagnostic().place.line > 0) throw;
            throw error.at({.line = line_of(element.offset_debug())});
        }
    }

private:
    int line_of(std::ptrdiff_t offset) const;
    void index_elements();
    std::span<const float> floats(Element array);

    ByteView file_;
    const ImportHost& host_;
    pugi::xml_document xml_;
    bool is_utf8_ = true;
    std::size_t vertices_ = 0;
    std::map<std::string, std::vector<Element>> by_kind_;
    std::map<std::pair<std::string_view, std::string_view>, Element> by_id_;
    std::map<Element, std::vector<float>> arrays_;
    std::set<std::string> warned_;
};

inline bool is(Element element, std::string_view kind) {
    return element.name() == kind;
}

/// Both are trimmed, and empty if there is no such thing.
std::string_view attribute(Element element, const char* name);
std::string_view content(Element element);

/// Its name, or else its id.
std::string name_of(Element element);

/// The first element of this kind below `parent`, at any depth.
Element descendant(Element parent, std::string_view kind);

/// An attribute that holds a count or an offset.
std::size_t size_attribute(Element element, const char* name, std::size_t fallback);

/// Takes the decimal comma that exporters write on some machines: only spaces part numbers here.
double parse_number(std::string_view word);
std::vector<double> numbers_in(Element element);
/// The first number in an element; nothing if that is absent or empty.
std::optional<double> number_in(Element element);

/// The <input> with this semantic. `required_input` throws Error if there is none.
Element find_input(Element parent, const char* semantic);
Element required_input(Element parent, const char* semantic);

} // namespace smelt::model::exchange::collada
