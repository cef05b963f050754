#pragma once

#include <cstdint>
#include <string>

namespace smelt::script {

/// What a program printed on one stream. Of a flood it keeps the start and the end, where the errors are.
class Messages {
public:
    void add(std::string_view text);

    /// Its lines, with LF between them and none that is empty at either end.
    std::string text() const;

private:
    std::string head_;
    std::string tail_;
    std::uint64_t size_ = 0;
};

/// `text` with the scratch folder's path, which differs in every run, replaced by a word.
std::string without_scratch_path(std::string text, std::string_view scratch);

} // namespace smelt::script
