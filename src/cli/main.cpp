#include "cli/commands.hpp"
#include "remote/exit.hpp"

int main(int argc, char** argv) {
    const int status = smelt::cli::run(std::vector<std::string>(argv + 1, argv + argc));
    smelt::remote::exit_past_transfers(status);
    return status;
}
