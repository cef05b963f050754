#include "runtime/programs.hpp"

#include "cli/harness/locations.hpp"

#include <sys/wait.h>

#include <filesystem>

namespace smelt::test {

const char* const cmake_program = CMAKE_PATH;

std::string built_program(const std::string& name) {
    return BIN_PATH "/" + name;
}

Result run_in(const TempFolder& folder, const Words& words) {
    const TempFolder scratch;
    std::string command = "cd '" + folder.path() + "' &&";
    for (const std::string& word : words) command.append(" '").append(word).append("'");
    const int status = std::system((command + " >'" + scratch / "printed" + "' 2>&1").c_str());
    return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, scratch.read("printed")};
}

Demo::Demo() {
    namespace fs = std::filesystem;
    for (const std::string name : {"content", "smelt.toml"}) {
        fs::copy(std::string(source_path) + "/examples/crates/" + name, *this / name,
                 fs::copy_options::recursive | fs::copy_options::overwrite_existing);
    }
}

} // namespace smelt::test
