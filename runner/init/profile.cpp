#include "runner/init/profile.hpp"

#include <ranges>
#include <unordered_set>

namespace millrace::runner {
namespace {

// "CustomerID" and "customer_id" are alike.
Names words_in(std::string_view name) {
  Names words(1);
  for (unsigned char before = 0; const unsigned char letter : name) {
    const bool is_letter = std::isalpha(letter) != 0 || letter > 0x7F;
    if (!is_letter || (std::isupper(letter) != 0 && std::islower(before) != 0)) words.emplace_back();
    if (is_letter) words.back() += static_cast<char>(std::tolower(letter));
    before = letter;
  }
  std::erase(words, "");
  return words;
}

ColumnProfile profile_column(const runtime::Probe& probe, std::size_t column) {
  ColumnProfile profile{probe.schema[column], words_in(probe.schema[column].name)};
  std::unordered_set<std::string_view> seen;
  std::size_t emails = 0;
  std::size_t figures = 0;
  for (const model::Cells& row : probe.rows) {
    if (!row[column]) continue;
    const std::string& value = *row[column];
    ++profile.filled;
    seen.insert(value);
    figures += std::ranges::none_of(value, [](unsigned char each) { return std::isalpha(each) != 0; }) ? 1 : 0;
    emails += value.contains('@') && !trim(value).contains(' ') ? 1 : 0;
  }
  profile.distinct = seen.size();
  profile.has_emails = 2 * emails > profile.filled;
  profile.has_figures = 2 * figures > profile.filled;
  return profile;
}

}  // namespace

bool ColumnProfile::is_named(std::string_view words) const {
  return std::ranges::any_of(words | std::views::split(' '),
                             [&](auto word) { return std::ranges::contains(name_words, std::string_view(word)); });
}

Profile::Profile(const runtime::Probe& probe) : rows(probe.rows.size()), is_whole(!probe.has_enough) {
  for (std::size_t column = 0; column < probe.schema.size(); ++column) columns.push_back(profile_column(probe, column));
}

}  // namespace millrace::runner
