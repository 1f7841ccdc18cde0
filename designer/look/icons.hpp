// Icons are SVG path data, drawn as lines on a 24 by 24 grid, so they are sharp at any size and in any colour.
#pragma once

#include <QIcon>

#include "model/descriptor.hpp"

namespace millrace::designer {

void draw_icon(QPainter& painter, const QRectF& area, std::string_view path, const QColor& color);

// The colour is asked for each time, as the theme may change. Without one, it is that of text.
QIcon icon(std::string_view path, std::function<QColor()> color = {});
QIcon icon_of(const model::Descriptor& type);
QIcon icon_of(model::Severity severity);
std::string_view path_of(const model::Descriptor* type);
std::string_view path_of(model::Severity severity);

namespace icons {

inline constexpr std::string_view kMillrace =
    "M12 3a7 7 0 1 0 0 14a7 7 0 1 0 0-14M12 3v14M5 10h14M7 5l10 10M17 5L7 15M2 20.5q2.5-2 5 0t5 0t5 0t5 0";
inline constexpr std::string_view kNew = "M6 3h8l4 4v14H6zM12 10v7M8.5 13.5h7";
inline constexpr std::string_view kOpen = "M3 19V5h6l2 3h8v3M3 19l3-8h16l-3 8z";
inline constexpr std::string_view kSave = "M4 4h13l3 3v13H4zM8 4v5h7V4M8 20v-6h8v6";
inline constexpr std::string_view kUndo = "M9 5L4 10l5 5M4 10h11a4.5 4.5 0 0 1 0 9h-3";
inline constexpr std::string_view kRedo = "M15 5l5 5-5 5M20 10H9a4.5 4.5 0 0 0 0 9h3";
inline constexpr std::string_view kRun = "M7 4.5v15L19 12z";
inline constexpr std::string_view kStop = "M6 6h12v12H6z";
inline constexpr std::string_view kFit = "M4 9V4h5M15 4h5v5M20 15v5h-5M9 20H4v-5";
inline constexpr std::string_view kTidy = "M3 9h5v6H3zM16 4h5v6h-5zM16 14h5v6h-5zM8 12h4M16 7h-4v10h4";
inline constexpr std::string_view kNote = "M4 4h16v10l-6 6H4zM20 14h-6v6M8 9h8M8 13h3";
inline constexpr std::string_view kYaml = "M8 7l-5 5 5 5M16 7l5 5-5 5M13.5 5l-3 14";
inline constexpr std::string_view kSearch = "M10.5 4a6.5 6.5 0 1 0 0 13a6.5 6.5 0 1 0 0-13M15.5 15.5L20 20";
inline constexpr std::string_view kDown = "M7 10l5 5 5-5";
inline constexpr std::string_view kUp = "M7 14l5-5 5 5";
inline constexpr std::string_view kAdd = "M12 6v12M6 12h12";
inline constexpr std::string_view kRemove = "M6 12h12";
inline constexpr std::string_view kClose = "M7 7l10 10M17 7L7 17";
inline constexpr std::string_view kTick = "M6 12.5l4 4 8-9";

}  // namespace icons
}  // namespace millrace::designer
