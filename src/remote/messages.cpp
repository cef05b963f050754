#include "remote/messages.hpp"

#include "base/paths.hpp"
#include "remote/trouble.hpp"

#include <protozero/pbf_reader.hpp>
#include <protozero/pbf_writer.hpp>

#include <charconv>

namespace smelt::remote {
namespace {

using Wire = protozero::pbf_wire_type;

void for_each_field(ByteView message, std::uint32_t field, Wire type, const auto& visit) try {
    protozero::pbf_reader reader(reinterpret_cast<const char*>(message.data()), message.size());
    while (reader.next(field, type)) visit(reader);
} catch (const protozero::exception&) {
    throw Trouble{Trouble::Kind::Damaged, "it sent a malformed message"};
}

Message pairs(std::uint32_t field, const std::map<std::string, std::string>& values, Message message = {}) {
    for (const auto& [name, value] : values) message.add(field, Message().add(1, name).add(2, value));
    return message;
}

} // namespace

Blob blob_of(ByteView bytes) {
    return {{digest_of(bytes), bytes.size()}, bytes};
}

Message& Message::add(std::uint32_t field, std::string_view text) {
    if (!text.empty()) protozero::pbf_writer(text_).add_bytes(field, text.data(), text.size());
    return *this;
}

Message& Message::add(std::uint32_t field, const BlobId& id) {
    return add(field, Message().add(1, id.digest.hex()).add_number(2, id.size));
}

Message& Message::add_number(std::uint32_t field, std::uint64_t number) {
    if (number != 0) protozero::pbf_writer(text_).add_uint64(field, number);
    return *this;
}

std::vector<ByteView> Fields::all(std::uint32_t field) const {
    std::vector<ByteView> found;
    for_each_field(message_, field, Wire::length_delimited, [&](protozero::pbf_reader& reader) {
        const protozero::data_view view = reader.get_view();
        found.push_back(as_bytes(std::string_view(view.data(), view.size())));
    });
    return found;
}

ByteView Fields::bytes(std::uint32_t field) const {
    const std::vector<ByteView> found = all(field);
    return found.empty() ? ByteView() : found.back();
}

std::uint64_t Fields::number(std::uint32_t field) const {
    std::uint64_t found = 0;
    for_each_field(message_, field, Wire::varint, [&](protozero::pbf_reader& reader) { found = reader.get_uint64(); });
    return found;
}

BlobId Fields::as_id() const {
    const std::string hex = text(1);
    BlobId id{.size = number(2)};
    for (std::size_t i = 0; i < id.digest.bytes.size() && hex.size() == 2 * id.digest.bytes.size(); ++i)
        std::from_chars(&hex[2 * i], &hex[2 * i + 2], id.digest.bytes[i], 16);
    if (id.digest.hex() != hex) throw Trouble{Trouble::Kind::Damaged, "it sent a digest that is no SHA-256"};
    return id;
}

Bytes Command::write() const {
    Message message;
    for (const std::string& argument : arguments) message.add(1, argument);
    message = pairs(2, environment, std::move(message));
    if (!has_output_paths) message.add(3, output);
    message.add(5, pairs(1, properties));
    if (has_output_paths) message.add(7, output);
    return message.bytes();
}

Bytes write_directory(const std::map<std::string, InputFile>& files) {
    Message directory;
    for (const auto& [name, file] : files)
        directory.add(1, Message().add(1, name).add(2, file.id).add_number(4, file.is_executable));
    return directory.bytes();
}

Bytes write_action(const BlobId& command, const BlobId& inputs, std::chrono::seconds timeout,
                   const std::map<std::string, std::string>& properties) {
    return Message()
        .add(1, command)
        .add(2, inputs)
        .add(6, Message().add_number(1, timeout.count()))
        .add(10, pairs(1, properties))
        .bytes();
}

ActionResult ActionResult::read(ByteView message) {
    const Fields fields(message);
    ActionResult result{.exit_code = static_cast<int>(fields.number(4)), .errors = fields.text(7)};
    if (!fields.bytes(8).empty()) result.errors_blob = fields.inner(8).as_id();
    for (const ByteView file : fields.all(2)) {
        const std::string path = Fields(file).text(1);
        if (!stays_inside(path))
            throw Trouble{Trouble::Kind::Damaged, "it names '" + path + "', which is outside the output"};
        result.files[path] = Fields(file).inner(2).as_id();
    }
    return result;
}

Bytes ActionResult::write() const {
    Message message;
    for (const auto& [path, id] : files) message.add(2, Message().add(1, path).add(2, id));
    return message.bytes();
}

} // namespace smelt::remote
