#include "runner/init/proposal.hpp"

#include <ranges>

namespace millrace::runner {
namespace {

using Columns = std::vector<const ColumnProfile*>;

constexpr std::string_view kIdentifiers = "id key code sku no nr number ssn isbn issn doi ean iban uuid account";
constexpr std::string_view kNames = "name surname forename firstname lastname company organisation organization title";
constexpr std::string_view kWhereabouts = "address street suburb city town zip postcode postal phone tel mobile";
constexpr std::string_view kBirth = "birth born dob birthday birthdate";
constexpr std::string_view kBeginnings = "created first start since opened joined";
constexpr std::string_view kChanges = "updated modified changed last timestamp";
constexpr std::string_view kAmounts =
    "amount total sum spent spend sales revenue profit cost freight quantity qty units count euro eur usd gbp";
constexpr std::size_t kMostMatched = 12;

Columns where(const Profile& profile, auto test) {
  Columns found;
  for (const ColumnProfile& column : profile.columns) {
    if (test(column)) found.push_back(&column);
  }
  return found;
}

const ColumnProfile* most_varied(const Columns& columns) {
  return columns.empty() ? nullptr : *std::ranges::max_element(columns, {}, &ColumnProfile::distinct);
}

bool is_label(const ColumnProfile& column) { return column.field.type == kString || is_integer(column.field.type); }

bool is_identifier(const ColumnProfile& column) {
  return is_label(column) && column.is_named(kIdentifiers) && !column.is_named(kWhereabouts);
}

// One stray value has made it text. A run then names that value, instead of passing one row off as the total.
bool is_spoilt_amount(const ColumnProfile& column) {
  return column.field.type == kString && column.has_figures && column.is_named(kAmounts) && !is_identifier(column);
}

// Mostly filled, with some values that repeat.
bool can_group(const ColumnProfile& column, const Profile& profile) {
  return 2 * column.filled > profile.rows && column.distinct < column.filled && column.distinct > 1;
}

const ColumnProfile* find_identity(const Profile& profile) {
  constexpr double kFewestDistinct = 0.05;  // Less, and it is a kind of thing, as a country's code is.
  // In the top of a long file, an address need not have repeated yet.
  const Columns emails = where(profile, [&](const ColumnProfile& column) {
    return column.has_emails && (can_group(column, profile) || !profile.is_whole);
  });
  return most_varied(!emails.empty() ? emails : where(profile, [&](const ColumnProfile& column) {
    return is_identifier(column) && can_group(column, profile) && column.distinct_share() >= kFewestDistinct;
  }));
}

// Empty unless the rows are people or places: a name, and something more.
Columns find_telling(const Profile& profile) {
  const Columns telling = where(profile, [](const ColumnProfile& column) {
    const bool tells =
        column.has_emails || column.is_named(kNames) || column.is_named(kWhereabouts) || column.is_named(kBirth);
    return tells && column.distinct > 1 && column.field.type.list_depth == 0;
  });
  const auto is_name = [](const ColumnProfile* column) {
    return column->is_named(kNames) && column->field.type == kString;
  };
  if (telling.size() < 2 || std::ranges::none_of(telling, is_name)) return {};
  return {std::from_range, telling | std::views::take(kMostMatched)};
}

const ColumnProfile* find_category(const Profile& profile) {
  constexpr double kMostDistinct = 0.5;
  return most_varied(where(profile, [&](const ColumnProfile& column) {
    return column.field.type == kString && !is_spoilt_amount(column) && can_group(column, profile) &&
           column.distinct_share() <= kMostDistinct;
  }));
}

// Among rows that are only alike, the longest name is often a slip of the hand.
Proposal::Rule rule_for(const ColumnProfile& column, const ColumnProfile* recency, bool has_key) {
  if (is_spoilt_amount(column)) return {&column, "sum", "the total"};
  const Type type = column.field.type;
  const bool is_fact =
      is_identifier(column) || column.is_named(kWhereabouts) || column.is_named(kBirth) || column.is_named("year");
  if (type.list_depth > 0) return {&column, "first", "the first that is filled"};
  if (is_temporal(type) && !is_fact)
    return column.is_named(kBeginnings) ? Proposal::Rule{&column, "min", "the earliest"}
                                        : Proposal::Rule{&column, "max", "the latest"};
  if (is_number(type) && !is_fact)
    return column.is_named(kAmounts) ? Proposal::Rule{&column, "sum", "the total"}
                                     : Proposal::Rule{&column, "avg", "the mean; sum gives the total"};
  if (has_key && type == kString && column.is_named(kNames)) return {&column, "max_length", "the fullest spelling"};
  if (recency != nullptr) return {&column, "best_rank", "from the newest row that has one", recency};
  return {&column, "most_frequent", "the commonest; set keeps them all"};
}

}  // namespace

Proposal::Proposal(const Profile& profile) : key(find_identity(profile)) {
  if (key == nullptr) matched = find_telling(profile);
  if (key == nullptr && matched.empty()) key = find_category(profile);
  const ColumnProfile* const recency = most_varied(where(profile, [](const ColumnProfile& column) {
    return is_temporal(column.field.type) && column.is_named(kChanges);
  }));
  for (const ColumnProfile& column : profile.columns) {
    if (&column == key) continue;
    rules.push_back(rule_for(column, recency, key != nullptr));
    if (is_spoilt_amount(column)) declared.push_back(&column);
  }
}

}  // namespace millrace::runner
