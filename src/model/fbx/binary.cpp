// The binary container. A record is its end's offset, the count and size of its values, its name, the values, and its
// children, which a record of zeros ends.

#include "model/fbx/container.hpp"

#include <fmt/core.h>
#include <libdeflate.h>

#include <algorithm>
#include <array>
#include <bit>
#include <memory>

namespace smelt::model::fbx {
namespace {

using namespace std::string_view_literals;

constexpr std::string_view magic = "Kaydara FBX Binary  \0\x1a"sv;
constexpr std::uint32_t first_wide_version = 7500;

constexpr char footer_start = '\xfa';
constexpr std::string_view footer_end = "\xf8\x5a\x8c\x6a\xde\xf5\xd9\x7e\xec\xe9\x0c\xe3\x75\x8f\x29\x0b";
constexpr std::size_t longest_footer = 176;

/// Deflate can't do better than this, so a greater claim is false.
constexpr std::uint64_t best_deflate_ratio = 1032;
/// What all of a file's arrays may inflate to. Real files stay below a tenth of the ratio.
constexpr std::uint64_t free_inflated_bytes = 64 << 20;
constexpr std::uint64_t inflated_bytes_per_byte = 100;

std::string_view take(Values& from, std::uint64_t size) {
    if (size > from.rest.size()) fail_at(0, "the file is truncated, or a length in it is too large");
    const std::string_view taken = from.rest.substr(0, size);
    from.rest.remove_prefix(size);
    return taken;
}

template <typename Number>
Number read(Values& from) {
    std::array<char, sizeof(Number)> bytes;
    std::copy_n(take(from, bytes.size()).begin(), bytes.size(), bytes.begin());
    if (from.syntax == Syntax::BigEndian) std::ranges::reverse(bytes);
    return std::bit_cast<Number>(bytes);
}

Value take_array(Values& from, char type) {
    if (element_size(type) == 0) fail_at(0, "a value is of an unknown type");
    const std::uint32_t count = read<std::uint32_t>(from), encoding = read<std::uint32_t>(from);
    const std::string_view stored = take(from, read<std::uint32_t>(from));
    if (encoding > 1) fail_at(0, "an array has an unknown encoding");
    if (count * element_size(type) > stored.size() * (encoding == 1 ? best_deflate_ratio : 1)) {
        fail_at(0, fmt::format("an array claims {} items, more than its {} bytes can hold", count, stored.size()));
    }
    return {.kind = Value::Kind::Array, .element = type, .deflated = encoding == 1, .integer = count, .text = stored};
}

class Parser {
public:
    explicit Parser(std::string_view file)
        : file_(file), input_{file, Syntax::LittleEndian},
          inflatable_(free_inflated_bytes + inflated_bytes_per_byte * file.size()) {}

    Container parse() {
        take(input_, magic.size());
        if (read<std::uint8_t>(input_) != 0) input_.syntax = Syntax::BigEndian;
        container_.version = read<std::uint32_t>(input_);
        container_.records.emplace_back();
        while (read_record(file_.size(), 0)) {
        }
        close(0);
        check_footer();
        return std::move(container_);
    }

private:
    std::uint64_t position() const { return file_.size() - input_.rest.size(); }

    std::uint64_t read_size() {
        return container_.version >= first_wide_version ? read<std::uint64_t>(input_) : read<std::uint32_t>(input_);
    }

    void close(std::size_t record) {
        container_.records[record].descendants = static_cast<std::uint32_t>(container_.records.size() - record - 1);
    }

    /// False at the end of a list.
    bool read_record(std::uint64_t parent_end, int depth) {
        std::uint64_t end = read_size();
        read_size();
        const std::uint64_t values_size = read_size();
        const std::string_view name = take(input_, read<std::uint8_t>(input_));
        if (end == 0 && name.empty()) return false;

        const Values values{take(input_, values_size), input_.syntax};
        // Some exporters don't go back to fill in the end of a record without children.
        if (end == 0) end = position();
        if (end > file_.size()) fail_at(0, "the file is truncated, or a record in it ends too late");
        if (end > parent_end || end < position()) fail_at(0, "a record's end is out of place");
        if (depth >= deepest_record) fail_at(0, fmt::format("records are nested more than {} deep", deepest_record));
        count_inflated(values);

        const std::size_t index = container_.records.size();
        container_.records.push_back({name, values});
        while (position() < end && read_record(end, depth + 1)) {
        }
        close(index);
        input_.rest = file_.substr(end);
        return true;
    }

    void count_inflated(Values values) {
        if (values.rest.empty() || element_size(values.rest.front()) == 0) return;
        const Value array = values.next();
        const std::uint64_t size = array.integer * element_size(array.element);
        if (size > inflatable_) fail_at(0, "its arrays would inflate to far more than a model of this size holds");
        inflatable_ -= size;
    }

    /// Some exporters write no footer, but half of one means that the file was cut.
    void check_footer() const {
        const std::string_view footer = input_.rest;
        if (footer.starts_with(footer_start) && footer.size() < longest_footer &&
            footer.find(footer_end) == std::string_view::npos) {
            fail_at(0, "the file is truncated");
        }
    }

    std::string_view file_;
    Values input_;
    std::uint64_t inflatable_;
    Container container_;
};

bool inflate(std::string_view stream, std::span<std::uint8_t> out) {
    // An animation has thousands of tiny arrays.
    thread_local const std::unique_ptr<libdeflate_decompressor, void (*)(libdeflate_decompressor*)> inflater(
        libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
    if (!inflater) throw std::bad_alloc();
    return libdeflate_zlib_decompress(inflater.get(), stream.data(), stream.size(), out.data(), out.size(), nullptr) ==
           LIBDEFLATE_SUCCESS;
}

} // namespace

bool is_binary(ByteView file) {
    return as_text(file).starts_with(magic);
}

Container parse_binary(ByteView file) {
    return Parser(as_text(file)).parse();
}

Value take_binary_value(Values& values) {
    if (values.rest.empty()) return {};
    switch (const char type = read<char>(values)) {
    case 'B':
    case 'C':
    case 'Z': return Value::of(std::int64_t{read<std::uint8_t>(values)});
    case 'Y': return Value::of(std::int64_t{read<std::int16_t>(values)});
    case 'I': return Value::of(std::int64_t{read<std::int32_t>(values)});
    case 'L': return Value::of(read<std::int64_t>(values));
    case 'F': return Value::of(double{read<float>(values)});
    case 'D': return Value::of(read<double>(values));
    case 'R':
    case 'S': return {.kind = Value::Kind::Text, .text = take(values, read<std::uint32_t>(values))};
    default: return take_array(values, type);
    }
}

std::size_t element_size(char type) {
    if (type == 'd' || type == 'l') return 8;
    if (type == 'f' || type == 'i') return 4;
    return type == 'b' || type == 'c' ? 1 : 0;
}

void unpack_array(const Record& record, const Value& array, std::span<std::uint8_t> out) {
    if (out.empty()) return;
    if (!array.deflated) {
        std::ranges::copy(as_bytes(array.text).first(out.size()), out.begin());
    } else if (!inflate(array.text, out)) {
        record.fail(fmt::format("the compressed array '{}' is damaged", record.name));
    }
    if (record.values.syntax != Syntax::BigEndian) return;
    const std::size_t size = element_size(array.element);
    for (std::size_t at = 0; at < out.size(); at += size) std::ranges::reverse(out.subspan(at, size));
}

} // namespace smelt::model::fbx
