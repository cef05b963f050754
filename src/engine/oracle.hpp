#pragma once

#include "engine/catalog.hpp"
#include "engine/record.hpp"

namespace smelt::engine {

/// Answers compilers' questions, and tells which programs they would run, during one build. Any thread may call.
class Oracle {
public:
    Oracle(std::string root, const Catalog& catalog, Compilers compilers)
        : root_(std::move(root)), catalog_(catalog), compilers_(compilers) {}

    Bytes answer(const Asset& asset, std::size_t platform, std::string_view question) const;

    /// A program as it is now. It is hashed only if it has changed since the last look.
    Input program(const std::string& name);

    /// The same, for checking records: one look a build serves them all, and `recorded` may spare even that a hash.
    Input program_once(const Input& recorded);

private:
    std::string answer_text(const Asset& asset, std::size_t platform, std::string_view question) const;
    Input look_at(Input program) const;

    std::string root_;
    const Catalog& catalog_;
    Compilers compilers_;
    std::mutex mutex_;
    std::map<std::string, Input> programs_;
};

} // namespace smelt::engine
