#include "fixture.hpp"

#include <random>

namespace smelt::test {
namespace {

/// Random edits to a few assets that read, embed, require and derive from each other.
class History {
public:
    History(FakeProject& project, unsigned seed) : project_(project), random_(seed) {
        for (int asset = 0; asset < asset_count; ++asset) edit(asset);
    }

    void step() {
        const Names products = project_.products();
        switch (below(12)) {
        case 0: return project_.write("x" + digit(2) + ".inc", digit(3));
        case 1: return remove("src/x" + digit(2) + ".inc");
        case 2: return remove(std::array{".smelt", ".smelt/cache", ".smelt/state.db", "game"}.at(below(4)));
        case 3: return remove("game/pc/" + (products.empty() ? "none" : products[below(products.size())]));
        case 4: return products.empty() ? void() : project_.folder.write("game/pc/" + products.front(), "damaged");
        case 5: project_.settings["pc"].values["suffix"] = digit(2); return;
        case 6:
            return project_.folder.has("src/extra.txt") ? remove("src/extra.txt")
                                                        : project_.write("extra.txt", "emit p0");
        case 7: project_.build({digit(asset_count) + ".txt"}); return;
        default: return edit(static_cast<int>(below(asset_count)));
        }
    }

private:
    static constexpr int asset_count = 6;

    std::size_t below(std::size_t limit) { return random_() % limit; }
    std::string digit(std::size_t limit) { return std::to_string(below(limit)); }

    void remove(const std::string& path) {
        if (project_.folder.has(path)) project_.folder.remove(path);
    }

    void edit(int asset) {
        // Embedding only later assets rules out cycles, whose members would keep their last good products.
        const std::string embed = asset + 1 < asset_count
                                      ? "embed " + std::to_string(asset + 1 + below(asset_count - 1 - asset)) + ".txt"
                                      : "";
        std::string script;
        for (const std::string& line :
             {"say " + digit(3), "read x" + digit(2) + ".inc", embed, "require " + digit(asset_count) + ".txt",
              "emit p" + digit(6), "derive d" + digit(2) + " say " + digit(2) + ';' + embed}) {
            if (below(2) == 0) script += line + '\n';
        }
        project_.write(std::to_string(asset) + ".txt", script);
    }

    FakeProject& project_;
    std::mt19937 random_;
};

std::map<std::string, std::string> products_of(const FakeProject& project) {
    std::map<std::string, std::string> contents;
    for (const std::string& name : project.products()) contents[name] = project.product(name);
    return contents;
}

TEST_F(Engine, AfterAnyHistoryProductsEqualACleanBuilds) {
    options.jobs = 3;
    History history(*this, 1);
    for (int round = 0; round < 200; ++round) {
        history.step();
        history.step();
        build();

        FakeProject clean;
        clean.settings = settings;
        for (const std::string& name : folder.list("src")) clean.write(name, folder.read("src/" + name));
        clean.build();
        ASSERT_EQ(products_of(*this), products_of(clean)) << "round " << round;
        ASSERT_EQ(report.count(Status::Failed), clean.report.count(Status::Failed)) << "round " << round;

        build();
        ASSERT_EQ(report.count(Status::Built) + report.count(Status::Cached), 0) << "round " << round;
    }
}

} // namespace
} // namespace smelt::test
