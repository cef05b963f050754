#pragma once

#include "blk/read.hpp"

namespace smelt::blk {

/// Changes a file's text, and leaves its comments, layout and includes as they are. A `scope` is the name of a block at
/// the top, which is made if need be, or empty for the top itself. Whatever fails throws Error.
class Editor {
public:
    Editor(std::string text, std::string file, Host host);

    /// Makes this the value that a look-up finds, even where an included file has another.
    void set(const std::string& scope, Parameter parameter);

    /// Makes these the only blocks of their name. Those that the file has are changed where they stand, if that will
    /// do.
    void set(const std::string& scope, const std::string& name, std::span<const Block> blocks);

    /// Takes out what this file says of a name. What it includes stays.
    void remove(const std::string& scope, const std::string& name);

    const std::string& text() const { return text_; }
    Block resolved() const { return read(text_, file_, host_); }
    Block resolved(const std::string& scope) const;

private:
    struct Span {
        std::size_t begin = 0;
        std::size_t end = 0;
        /// Past the '{' of a block; zero for a parameter.
        std::size_t body = 0;
    };
    struct Found {
        /// Where the scope's body ends. Nothing if the file has no such block.
        std::optional<std::size_t> end;
        std::vector<Span> statements;
    };

    Found find(const std::string& scope, const std::string& name) const;
    void patch(const std::string& scope, const std::string& name, std::span<const Block> blocks);
    void patch_body(Span block, const Block& wanted);
    void replace(const std::string& scope, const std::string& name, const std::string& statement);
    void append(const std::string& scope, const std::string& statement);
    void erase(Span span);
    std::string with_line_ends(std::string_view lines, std::string_view indent) const;

    std::string text_;
    std::string file_;
    Host host_;
    std::string_view line_end_;
    /// Where the text is the body of a block.
    std::string indent_;
};

} // namespace smelt::blk
