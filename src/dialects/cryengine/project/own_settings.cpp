#include "dialects/cryengine/project/own_settings.hpp"

#include "base/text.hpp"
#include "dialects/cryengine/textures/crytif.hpp"
#include "os/files.hpp"
#include "os/folders.hpp"

namespace smelt::cryengine {

std::optional<std::string> sidecar_of(const std::string& image) {
    return os::find_file("", image + ".exportsettings");
}

OwnSettings::OwnSettings(const std::string& image) {
    const auto sidecar = sidecar_of(image);
    bytes_ = os::read_file(sidecar.value_or(image));
    is_inside_ = !sidecar && is_tiff(bytes_);
    file = is_inside_ ? image : sidecar.value_or(image + ".exportsettings");
    if (!sidecar && !is_inside_) bytes_.clear();
}

Properties OwnSettings::read() const try {
    return parse_file_settings(is_inside_ ? read_crytif_settings(bytes_).value_or("")
                                          : without_byte_order_mark(as_text(bytes_)));
} catch (const Error& error) {
    throw error.at({file});
}

Properties OwnSettings::read_for_editing() const {
    Properties settings = read();
    if (settings.empty()) settings["autooptimizefile"] = "0";
    return settings;
}

Bytes OwnSettings::with(const Properties& settings) const {
    const std::string text = spell_file_settings(settings);
    return is_inside_ ? with_crytif_settings(bytes_, text) : to_bytes(text);
}

} // namespace smelt::cryengine
