#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

namespace smelt::script {

/// What `$(…)` and its kin stand for in one text.
struct Tokens {
    /// By what stands between the brackets: "Name", "Input[0]".
    std::map<std::string, std::string, std::less<>> values;
    /// For `$0` to `$9`. With none, those are left as they stand.
    std::vector<std::string> captures;
    /// For `%NAME%`. Without it, that is left as it stands.
    std::function<std::string(std::string_view name)> environment;
};

/// `$(Name)`, `$(Stem)` and `$(Folder)` for an asset.
Tokens name_tokens(std::string_view name);

/// Replaces each token, and `$$` by a dollar sign. What a token gave is never looked at again.
/// Throws Error, with the nearest spelling, for an unknown one.
std::string expand(std::string_view text, const Tokens& tokens);

/// The same for a program's argument, where a name that starts with '-' or '@' gets "./" in front.
std::string expand_argument(std::string_view text, const Tokens& tokens);

/// Whether `text` has a token that starts like `opening`, such as "$(Output".
bool has_token(std::string_view text, std::string_view opening);

} // namespace smelt::script
