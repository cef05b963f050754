#include "script/tool/messages.hpp"

#include "base/text.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace smelt::script {
namespace {

/// Of the start, and again of the end: about a screenful each.
constexpr std::size_t kept_bytes = 4096;

} // namespace

void Messages::add(std::string_view text) {
    size_ += text.size();
    const std::size_t for_head = std::min(text.size(), kept_bytes - head_.size());
    head_ += text.substr(0, for_head);
    tail_ += text.substr(for_head);
    if (tail_.size() > kept_bytes) tail_.erase(0, tail_.size() - kept_bytes);
}

std::string Messages::text() const {
    std::string text = head_ + tail_;
    if (size_ > text.size()) {
        const std::string head = head_.substr(0, head_.rfind('\n')), tail = tail_.substr(tail_.find('\n') + 1);
        text = fmt::format("{}\n[{} left out]\n{}", head, describe_size(size_ - head.size() - tail.size()), tail);
    }
    std::vector<std::string> lines;
    for (std::string_view line : split(text, '\n')) {
        line = trim(line, "\r");
        // A progress bar redraws its line; a terminal would show only the last state.
        lines.emplace_back(line.substr(line.rfind('\r') + 1));
    }
    return std::string(trim(join(lines, "\n"), "\n"));
}

std::string without_scratch_path(std::string text, std::string_view scratch) {
    constexpr std::string_view word = "<scratch>";
    for (auto at = text.find(scratch); at != text.npos; at = text.find(scratch, at + word.size())) {
        text.replace(at, scratch.size(), word);
    }
    return text;
}

} // namespace smelt::script
