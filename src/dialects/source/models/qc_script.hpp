#pragma once

// The words of a QC file, as Valve's scriplib gives them to studiomdl: with includes, macros and variables worked in.

#include "base/error.hpp"

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <vector>

namespace smelt::source {

/// Of includes and macros together, as in studiomdl.
constexpr std::size_t max_qc_depth = 64;
/// Of all the text, counted each time that it is included or expanded.
constexpr std::size_t max_qc_size = 16 << 20;
constexpr std::size_t max_qc_expansions = 20'000;
constexpr std::size_t max_qc_word_size = 4096;

struct QcWord {
    std::string text;
    Place place;
    bool is_quoted = false;
    bool starts_line = false;

    bool is_command() const { return !is_quoted && text.starts_with('$'); }
};

struct QcText {
    /// From the folder of the QC file.
    std::string file;
    std::string_view text;
};

/// Throws Error, with the file and line, for bad syntax, a cycle, and anything beyond the limits above.
class QcScript {
public:
    /// Gives the file that a word after `$include` names. Its text must outlive the script.
    using Includer = std::function<QcText(const QcWord& name)>;

    QcScript(const QcText& root, Includer includer);

    std::optional<QcWord> next();

    /// Null at the end.
    const QcWord* peek();

private:
    using Values = std::map<std::string, std::string>;

    struct Macro {
        std::vector<std::string> parameters;
        std::shared_ptr<const std::string> body;
        Place place;
    };

    /// A file or a macro that is being read.
    struct Frame {
        /// The file's path, or the macro's name.
        std::string name;
        std::string_view rest;
        Place place;
        Values arguments;
        /// Keeps `rest` alive if the macro is defined anew.
        std::shared_ptr<const std::string> body;
    };

    void enter(Frame frame, const Place& from);
    void enter_file(const QcText& file, const Place& from);
    std::string_view take(std::size_t count);
    bool skip_blanks();
    std::optional<QcWord> next_raw();
    QcWord argument_of(const QcWord& command);
    std::string substitute(std::string_view word);
    void spend(std::size_t size, const Place& place);

    bool obey(const QcWord& command);
    void define_macro(const QcWord& command);
    void call_macro(const QcWord& command, const Macro& macro);

    Includer includer_;
    std::vector<Frame> frames_;
    /// Both by their names in folded case.
    std::map<std::string, Macro> macros_;
    Values variables_;
    std::optional<QcWord> ahead_;
    bool at_line_start_ = true;
    std::size_t spent_ = 0;
    std::size_t expansions_ = 0;
};

} // namespace smelt::source
