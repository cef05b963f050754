#ifndef PARTS_H
#define PARTS_H

#include <smelt_plugin.h>

SmeltStatus compile_strings(SmeltContext* smelt);
SmeltStatus import_boxes(SmeltContext* smelt);
SmeltStatus import_qoi(SmeltContext* smelt);

#endif
