#include "engine/worker.hpp"
#include "script.hpp"

#include <array>

int main() {
    const std::array compilers{smelt::test::script_compiler("script"), smelt::test::script_compiler("part")};
    smelt::engine::serve_as_worker(compilers);
}
