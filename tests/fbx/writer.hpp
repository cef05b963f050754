#pragma once

// Writes FBX files for tests, in either container and either layout.

#include "base/bytes.hpp"

#include <string>
#include <variant>

namespace smelt::test::fbx {

using Reals = std::vector<double>;
using Integers = std::vector<std::int32_t>;
using Longs = std::vector<std::int64_t>;

/// Text writes these as the integers with the same bits.
struct FloatBits {
    std::vector<float> numbers;
};

struct ObjectName {
    std::string kind;
    std::string name;
};

/// A string in text, such as base64, and bytes in binary.
struct Blob {
    std::string text;
    std::string bytes;
};

using Item =
    std::variant<char, int, std::int64_t, double, std::string, ObjectName, Blob, Reals, Integers, Longs, FloatBits>;

struct Entry {
    std::string name;
    std::vector<Item> items;
    std::vector<Entry> children;
};

enum class Form { Text, Binary, Deflated, BigEndian };

struct Layout {
    Form form = Form::Deflated;
    int version = 7400;
};

Bytes write_entries(const std::vector<Entry>& entries, Layout layout);

struct Setting {
    std::string name;
    std::vector<Item> values;
    std::string type = "Number";
    std::string flags = "A";
};

/// A file being put together. Its unit is the metre and its rate ten frames a second, unless `settings` change them.
class File {
public:
    using Id = std::size_t;
    static constexpr std::int64_t ticks_per_second = 46'186'158'000;

    explicit File(Layout as = {}) : layout(as) {}

    Id add(const std::string& kind, const std::string& name, const std::string& type,
           const std::vector<Setting>& properties = {}, std::vector<Entry> children = {});
    void connect(Id source, Id target, const std::string& property = {});
    void add_template(const std::string& kind, const std::vector<Setting>& properties);
    Entry& operator[](Id object) { return objects_[object]; }

    Bytes write() const;

    Layout layout;
    std::string creator = "FBX SDK";
    std::vector<Setting> settings{{"UnitScaleFactor", {100.0}}, {"TimeMode", {14}}, {"CustomFrameRate", {10.0}}};
    std::vector<Entry> takes;

private:
    bool is_old() const { return layout.version < 7000; }
    Entry table(const std::vector<Setting>& properties) const;

    std::vector<Entry> templates_;
    std::vector<Entry> objects_;
    std::vector<Entry> connections_;
};

} // namespace smelt::test::fbx
