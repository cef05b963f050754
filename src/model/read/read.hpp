#pragma once

#include "model/importer.hpp"

namespace smelt::model {

std::span<const Importer> importers();

/// The importer for a file: the one that its extension names, unless only another recognises it. Null if there is none.
const Importer* find_importer(ByteView file, std::string_view extension);

/// A valid scene, whose names are as the file has them. Throws Error if the file is no model, or broken.
Scene read_model(ByteView file, std::string_view extension, const ImportHost& host = {});

} // namespace smelt::model
