#include "script/plugin/foreign_call.hpp"

#include "base/error.hpp"

#include <cfenv>
#include <cstdio>
#include <optional>

namespace smelt::script::plugin {

void call_foreign(const std::function<void()>& code) {
    // Merely loading a library that was linked with -ffast-math flushes denormals to zero, which would make the
    // products of other compilers depend on what their worker had run before.
    std::fenv_t arithmetic;
    std::fegetenv(&arithmetic);
    std::optional<std::string> failure;
    try {
        code();
    } catch (const Error& error) {
        failure = error.what();
    } catch (const std::exception& exception) {
        failure = std::string("the plugin threw an exception: ") + exception.what();
    } catch (...) {
        failure = "the plugin threw an exception";
    }
    std::fesetenv(&arithmetic);
    // Workers end without flushing, which would lose what the plugin printed.
    std::fflush(stdout);
    if (failure) throw Error(*failure);
}

} // namespace smelt::script::plugin
