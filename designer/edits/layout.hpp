// Where nodes and notes lie on the canvas. A job keeps that under `layout`.
#pragma once

#include <map>

#include "designer/edits/outline.hpp"

namespace millrace::designer {

inline constexpr int kColumnPitch = 210;
inline constexpr int kRowPitch = 110;

struct Point {
  int x = 0;
  int y = 0;

  auto operator<=>(const Point&) const = default;
};

using Positions = std::map<std::string, Point>;

struct Note {
  Point at;
  std::string text;

  bool operator==(const Note&) const = default;
};

// Rows flow from left to right, and subjobs lie one below the other in the order in which they run.
Positions automatic_layout(const Outline& outline);
// Those that the job gives, and automatic ones for the rest.
Positions positions_of(const Outline& outline);
// The first place at or below `wish` that no node covers.
Point free_place(const Positions& taken, Point wish);

Yaml with_positions(const Yaml& root, const Positions& positions);

std::vector<Note> notes_of(const Yaml& root);
Yaml with_notes(const Yaml& root, const std::vector<Note>& notes);

}  // namespace millrace::designer
