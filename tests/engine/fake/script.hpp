#pragma once

#include "engine/compiler.hpp"

namespace smelt::test {

/// A compiler that does what its source says, a command a line, collecting text for its product, STEM.out:
///
///   tag T           tells `on_run` that T runs             say TEXT      adds the text
///   read PATH       adds the file, or "absent"             embed NAME    adds the asset
///   name            adds the asset's name                  require NAME
///   env NAME        adds the variable                      program NAME  depends on it
///   emit NAME       a further product in the same folder   warn TEXT     fail TEXT
///   derive N CMDS   a `part` action named STEM/N.part, whose commands are separated by ';'
///   count           adds how many actions of its batch came before it
///   pid, crash, hang, hog, meet     for workers; `meet` returns only once two threads run at once
///
/// Other lines do nothing. The setting `suffix` is added last.
engine::Compiler script_compiler(std::string type, std::function<void(const std::string& tag)> on_run = {});

} // namespace smelt::test
