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

    /// Makes these the only blocks of their name.
    void set(const std::string& scope, const std::string& name, std::span<const Block> blocks);

    /// Takes out what this file says of a name. What it includes stays.
    void remove(const std::string& scope, const std::string& name);

    const std::string& text() const { return text_; }
    Block resolved() const { return read(text_, file_, host_); }

private:
    struct Span {
        std::size_t begin = 0;
        std::size_t end = 0;
    };
    struct Found {
        /// Where the scope's body ends. Nothing if the file has no such block.
        std::optional<std::size_t> end;
        std::vector<Span> statements;
    };

    Found find(const std::string& scope, const std::string& name) const;
    Block resolved(const std::string& scope) const;
    void replace(const std::string& scope, const std::string& name, const std::string& statement);
    void append(const std::string& scope, const std::string& statement);
    void erase(Span span);
    std::string with_line_ends(std::string_view lines, std::string_view indent) const;

    std::string text_;
    std::string file_;
    Host host_;
};

} // namespace smelt::blk
