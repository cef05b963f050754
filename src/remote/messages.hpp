#pragma once

// The few messages of Bazel's Remote Execution API v2 that Smelt uses, as bytes. Reading throws Trouble.

#include "base/digest.hpp"

#include <chrono>
#include <map>
#include <optional>

namespace smelt::remote {

/// The protocol's Digest.
struct BlobId {
    Digest digest;
    std::uint64_t size = 0;

    auto operator<=>(const BlobId&) const = default;
};

/// Bytes that somebody else owns, and their name.
struct Blob {
    BlobId id;
    ByteView bytes;
};

Blob blob_of(ByteView bytes);

/// Builds a message field by field. Zero and empty ones are left out, as the canonical form demands.
class Message {
public:
    Message& add(std::uint32_t field, std::string_view text);
    Message& add(std::uint32_t field, ByteView bytes) { return add(field, as_text(bytes)); }
    Message& add(std::uint32_t field, const Message& inner) { return add(field, inner.text_); }
    Message& add(std::uint32_t field, const BlobId& id);
    Message& add_number(std::uint32_t field, std::uint64_t number);

    ByteView view() const { return as_bytes(text_); }
    Bytes bytes() const { return to_bytes(text_); }

private:
    std::string text_;
};

/// Looks into a message, which must outlive it. An absent field is zero or empty.
class Fields {
public:
    explicit Fields(ByteView message) : message_(message) {}

    std::vector<ByteView> all(std::uint32_t field) const;
    ByteView bytes(std::uint32_t field) const;
    std::string text(std::uint32_t field) const { return std::string(as_text(bytes(field))); }
    Fields inner(std::uint32_t field) const { return Fields(bytes(field)); }
    std::uint64_t number(std::uint32_t field) const;

    /// This message, as a Digest.
    BlobId as_id() const;

private:
    ByteView message_;
};

struct Command {
    std::vector<std::string> arguments;
    std::map<std::string, std::string> environment;
    std::string output;
    /// Servers from 2.1 on have `output_paths` in place of `output_files`, and some of them know only that.
    bool has_output_paths = false;
    std::map<std::string, std::string> properties;

    Bytes write() const;
};

struct InputFile {
    BlobId id;
    bool is_executable = false;
};

Bytes write_directory(const std::map<std::string, InputFile>& files);

/// With a timeout of zero, the server's own holds.
Bytes write_action(const BlobId& command, const BlobId& inputs, std::chrono::seconds timeout,
                   const std::map<std::string, std::string>& properties);

struct ActionResult {
    std::map<std::string, BlobId> files;
    int exit_code = 0;
    /// The standard error, in either of its forms.
    std::string errors;
    std::optional<BlobId> errors_blob;

    /// Refuses a path that leads outside the output.
    static ActionResult read(ByteView message);
    Bytes write() const;
};

} // namespace smelt::remote
