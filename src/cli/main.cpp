#include "cli/commands.hpp"

int main(int argc, char** argv) {
    return smelt::cli::run(std::vector<std::string>(argv + 1, argv + argc));
}
