#include "writer.hpp"

#include <fmt/core.h>
#include <libdeflate.h>

#include <algorithm>
#include <array>
#include <bit>

namespace smelt::test::fbx {
namespace {

using namespace std::string_literals;

struct TextWriter {
    Layout layout;
    std::string out = "; FBX project file\n";

    void put(char letter) { out += letter; }
    void put(const std::string& text) { out += '"' + text + '"'; }
    void put(const ObjectName& name) { put(name.kind + "::" + name.name); }
    void put(const Blob& blob) { put(blob.text); }
    void put(auto number) { out += fmt::format("{}", number); }

    void put(const FloatBits& floats) {
        Integers bits;
        for (const float number : floats.numbers) bits.push_back(std::bit_cast<std::int32_t>(number));
        put(bits);
    }

    template <typename Number>
    void put(const std::vector<Number>& numbers) {
        if (layout.version >= 7000) out += fmt::format("*{} {{\na: ", numbers.size());
        for (std::size_t i = 0; i < numbers.size(); ++i)
            out += fmt::format("{}{}", i == 0 ? "" : i % 8 ? "," : "\n,", numbers[i]);
        if (layout.version >= 7000) out += "\n}";
    }

    void write(const Entry& entry) {
        out += entry.name + ": ";
        for (const Item& item : entry.items) {
            if (&item != entry.items.data()) out += ", ";
            std::visit([this](const auto& value) { put(value); }, item);
        }
        if (!entry.children.empty() || entry.items.empty()) {
            out += " {\n";
            for (const Entry& child : entry.children) write(child);
            out += '}';
        }
        out += '\n';
    }
};

std::string deflate(const std::string& plain) {
    libdeflate_compressor* compressor = libdeflate_alloc_compressor(1);
    std::string packed(libdeflate_zlib_compress_bound(compressor, plain.size()), 0);
    packed.resize(libdeflate_zlib_compress(compressor, plain.data(), plain.size(), packed.data(), packed.size()));
    libdeflate_free_compressor(compressor);
    return packed;
}

struct BinaryWriter {
    Layout layout;
    std::string out = "Kaydara FBX Binary  \0\x1a"s;
    /// Of the current record.
    std::size_t value_count = 0;

    std::string bytes_of(auto number) const {
        auto bytes = std::bit_cast<std::array<char, sizeof number>>(number);
        if (layout.form == Form::BigEndian) std::reverse(bytes.begin(), bytes.end());
        return {bytes.begin(), bytes.end()};
    }

    std::string length(std::size_t size) const { return bytes_of(static_cast<std::uint32_t>(size)); }
    std::string offset(std::uint64_t size) const { return layout.version >= 7500 ? bytes_of(size) : length(size); }
    std::string terminator() const { return offset(0) + offset(0) + offset(0) + '\0'; }

    void value(char type, const std::string& bytes) {
        out += type + bytes;
        ++value_count;
    }

    void put(char letter) { value('C', {letter}); }
    void put(int number) { value('I', bytes_of(number)); }
    void put(std::int64_t number) { value('L', bytes_of(number)); }
    void put(float number) { value('F', bytes_of(number)); }
    void put(double number) { value('D', bytes_of(number)); }
    void put(const std::string& text) { value('S', length(text.size()) + text); }
    void put(const ObjectName& name) { put(name.name + "\0\1"s + name.kind); }
    void put(const Blob& blob) { value('R', length(blob.bytes.size()) + blob.bytes); }
    void put(const Reals& numbers) { put_array('d', numbers); }
    void put(const Integers& numbers) { put_array('i', numbers); }
    void put(const Longs& numbers) { put_array('l', numbers); }
    void put(const FloatBits& floats) { put_array('f', floats.numbers); }

    void put_array(char type, const auto& numbers) {
        if (layout.version < 7000) {
            for (const auto number : numbers) put(number);
            return;
        }
        std::string data(reinterpret_cast<const char*>(numbers.data()), numbers.size() * sizeof numbers[0]);
        for (std::size_t i = 0; layout.form == Form::BigEndian && i < numbers.size(); ++i) {
            data.replace(i * sizeof numbers[i], sizeof numbers[i], bytes_of(numbers[i]));
        }
        const bool deflates = layout.form != Form::Binary;
        if (deflates) data = deflate(data);
        value(type, length(numbers.size()) + length(deflates) + length(data.size()) + data);
    }

    void write(const Entry& entry) {
        const std::size_t start = out.size();
        out += terminator() + entry.name;
        const std::size_t values_start = out.size();
        value_count = 0;
        for (const Item& item : entry.items) std::visit([this](const auto& held) { put(held); }, item);
        const std::string sizes =
            offset(value_count) + offset(out.size() - values_start) + static_cast<char>(entry.name.size());
        for (const Entry& child : entry.children) write(child);
        if (!entry.children.empty()) out += terminator();
        out.replace(start, terminator().size(), offset(out.size()) + sizes);
    }

    void write_footer() {
        out += terminator() + "\xfa\xbc\xab\x09\xd0\xc8\xd4\x66\xb1\x76\xfb\x83\x1c\xf7\x26\x7e";
        out.resize(out.size() / 16 * 16 + 20);
        out += bytes_of(layout.version) + std::string(120, 0);
        out += "\xf8\x5a\x8c\x6a\xde\xf5\xd9\x7e\xec\xe9\x0c\xe3\x75\x8f\x29\x0b";
    }
};

} // namespace

Bytes write_entries(const std::vector<Entry>& entries, Layout layout) {
    if (layout.form == Form::Text) {
        TextWriter writer{layout};
        for (const Entry& entry : entries) writer.write(entry);
        return to_bytes(writer.out);
    }
    BinaryWriter writer{layout};
    writer.out += static_cast<char>(layout.form == Form::BigEndian) + writer.bytes_of(layout.version);
    for (const Entry& entry : entries) writer.write(entry);
    writer.write_footer();
    return to_bytes(writer.out);
}

Entry File::table(const std::vector<Setting>& properties) const {
    Entry list{is_old() ? "Properties60" : "Properties70"};
    for (const Setting& property : properties) {
        Entry& entry = list.children.emplace_back(Entry{is_old() ? "Property" : "P", {property.name, property.type}});
        if (!is_old()) entry.items.emplace_back("");
        entry.items.emplace_back(property.flags);
        entry.items.insert(entry.items.end(), property.values.begin(), property.values.end());
    }
    return list;
}

File::Id File::add(const std::string& kind, const std::string& name, const std::string& type,
                   const std::vector<Setting>& properties, std::vector<Entry> children) {
    // Neighbouring ids that a double can't tell apart.
    const std::int64_t id = (std::int64_t{1} << 60) + static_cast<std::int64_t>(objects_.size());
    if (!properties.empty()) children.push_back(table(properties));
    Entry& object = objects_.emplace_back(Entry{kind, {id, ObjectName{kind, name}, type}, std::move(children)});
    if (is_old()) object.items.erase(object.items.begin());
    return objects_.size() - 1;
}

void File::connect(Id source, Id target, const std::string& property) {
    Entry& entry = connections_.emplace_back(
        Entry{is_old() ? "Connect" : "C",
              {property.empty() ? "OO" : "OP", objects_[source].items[0], objects_[target].items[0]}});
    if (!property.empty()) entry.items.emplace_back(property);
}

void File::add_template(const std::string& kind, const std::vector<Setting>& properties) {
    templates_.push_back({"ObjectType", {kind}, {{"PropertyTemplate", {"Fbx" + kind}, {table(properties)}}}});
}

Bytes File::write() const {
    std::vector<Entry> sections{{"FBXHeaderExtension", {}, {{"FBXVersion", {layout.version}}, {"Creator", {creator}}}},
                                {"Definitions", {}, templates_},
                                {"Objects", {}, objects_},
                                {"Connections", {}, connections_}};
    const Entry global{"GlobalSettings", {}, {table(settings)}};
    if (is_old()) {
        sections[2].children.push_back(global);
        sections.push_back({"Takes", {}, takes});
    } else {
        sections.insert(sections.begin() + 1, global);
    }
    return write_entries(sections, layout);
}

} // namespace smelt::test::fbx
