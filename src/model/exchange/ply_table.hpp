#pragma once

// PLY's container: a header that declares tables, then their rows as text or in either byte order.

#include "base/byte_io.hpp"
#include "model/exchange/scanner.hpp"

namespace smelt::model::exchange::ply {

enum class Type { Int8, Uint8, Int16, Uint16, Int32, Uint32, Float32, Float64 };

struct Property {
    /// In lower case, like an element's.
    std::string name;
    Type type = Type::Float32;
    /// Makes it a list.
    std::optional<Type> length_type;
};

struct Element {
    std::string name;
    std::size_t count = 0;
    std::vector<Property> properties;
};

/// For each property, its one value or its list.
using Row = std::vector<std::vector<double>>;

class Reader {
public:
    /// Reads the header. Throws Error if it declares more rows than the file has room for.
    explicit Reader(ByteView file);

    const std::vector<Element>& elements() const { return elements_; }
    /// Those that "TextureFile" comments name.
    const std::vector<std::string>& textures() const { return textures_; }

    /// Call it for each element in turn. An Error from `use` gets the row's line, if it has one.
    void read_rows(const Element& element, const std::function<void(const Row&)>& use);

private:
    enum class Encoding { Text, LittleEndian, BigEndian };

    void read_header();
    void check_counts() const;
    double read_value(Type type);
    void read_row(const Element& element, Row& row);

    std::string_view whole_;
    Scanner text_;
    ByteReader bytes_;
    Encoding encoding_ = Encoding::Text;
    std::vector<Element> elements_;
    std::vector<std::string> textures_;
};

} // namespace smelt::model::exchange::ply
