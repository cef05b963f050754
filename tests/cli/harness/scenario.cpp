#include "cli/harness/scenario.hpp"

#include "base/digest.hpp"

namespace smelt::test {

Result Project::smelt(Words words, Launch launch) const {
    return SmeltProcess(path(), std::move(words), std::move(launch)).finish();
}

Result Project::build(Words words, Launch launch) const {
    words.insert(words.begin(), {"build", "--json"});
    return smelt(std::move(words), std::move(launch));
}

std::map<std::string, std::string> Project::snapshot(const std::string& folder) const {
    const std::string prefix = folder + '/';
    std::map<std::string, std::string> files;
    for (const std::string& name : list(folder)) files[name] = digest_of(as_bytes(read(prefix + name))).hex();
    return files;
}

TwoImages::TwoImages() {
    write("content/a.png", noise_png(1));
    write("content/props/b.png", noise_png(2));
}

void TwoBuiltImages::SetUp() {
    ASSERT_EQ(build().counts(), "2 built");
}

} // namespace smelt::test
