#pragma once

// Each format's two halves of an Importer. docs/model-formats.md says why these readers are our own.

#include "model/importer.hpp"

namespace smelt::model::exchange {

bool is_collada(ByteView file);
Scene read_collada(ByteView file, const ImportHost& host);

bool is_bvh(ByteView file);
Scene read_bvh(ByteView file, const ImportHost& host);

bool is_ply(ByteView file);
Scene read_ply(ByteView file, const ImportHost& host);

bool is_stl(ByteView file);
Scene read_stl(ByteView file, const ImportHost& host);

bool is_obj(ByteView file);
Scene read_obj(ByteView file, const ImportHost& host);

} // namespace smelt::model::exchange
