#pragma once

// One file's text as it is written: includes aren't followed, nor directives applied.

#include "blk/block.hpp"

#include <functional>

namespace smelt::blk {

using Warn = std::function<void(Place, std::string)>;

struct Statement {
    enum class Kind { Parameter, Open, Close, Include, End };

    Kind kind = Kind::End;
    std::string name;
    Type type = Type::Text;
    /// One, unless it is an array.
    std::vector<std::string> values;
    bool is_array = false;
    Place place;
    /// Where it stands in the text, with its ';' but no comment after it.
    std::size_t begin = 0;
    std::size_t end = 0;
};

bool is_name_character(char c);

class StatementReader {
public:
    /// The text must outlive this.
    StatementReader(std::string_view text, std::string file, Warn warn);

    /// Throws Error at the line of a mistake.
    Statement next();

private:
    void read_parameter(Statement& statement);
    Type read_type();
    std::string read_name();
    std::string read_word();
    std::string read_unquoted_directive();
    std::string read_value();
    std::string read_quoted();
    std::string read_bare();

    void skip_space(bool across_lines = true);
    void skip_block_comment();
    bool skip(std::string_view word);
    void advance();
    bool sees(std::string_view word) const { return text_.substr(at_).starts_with(word); }
    bool at_line_end() const { return at_ == text_.size() || sees("\n") || sees("\r"); }
    Place place() const { return {file_, line_}; }
    [[noreturn]] void refuse(const std::string& expected, const std::string& hint = {}) const;

    std::string_view text_;
    std::string file_;
    Warn warn_;
    std::size_t at_ = 0;
    std::size_t value_end_ = 0;
    int line_ = 1;
    bool has_seen_no_break_space_ = false;
};

} // namespace smelt::blk
