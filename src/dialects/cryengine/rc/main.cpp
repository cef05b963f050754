#include "dialects/cryengine/rc/program.hpp"

int main(int argc, char** argv) {
    return smelt::cryengine::rc::run(std::vector<std::string>(argv + 1, argv + argc));
}
