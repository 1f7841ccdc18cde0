// Seeded values for property tests.
#pragma once

#include <random>
#include <string>
#include <vector>

namespace millrace::test {

class Random {
 public:
  std::uint64_t bits() { return engine_(); }
  std::size_t below(std::size_t limit) { return bits() % limit; }
  bool chance(std::size_t one_in) { return below(one_in) == 0; }

  template <class T>
  T pick(std::initializer_list<T> choices) {
    return choices.begin()[below(choices.size())];
  }

  // Runs of nines and zeros find carries and trailing zeros.
  std::string digits(std::size_t count) {
    const char usual = pick({'0', '9', ' '});
    std::string text;
    while (text.size() < count) text += usual != ' ' && !chance(4) ? usual : static_cast<char>('0' + below(10));
    return text;
  }

  // Sizes cluster around what a machine word and two of them hold.
  std::string decimal() {
    std::string whole =
        digits(pick<std::size_t>({1, 1, 2, 5, 6, 7, 8, 9, 12, 13, 14, 15, 16, 17, 18, 19, 20, 37, 38, 39, 60}));
    whole.erase(0, std::min(whole.find_first_not_of('0'), whole.size() - 1));
    const std::string places = digits(pick<std::size_t>({0, 0, 1, 2, 2, 6, 7, 8, 9, 13, 14, 15, 16, 19, 40}));
    const bool zero = (whole + places).find_first_not_of('0') == std::string::npos;
    return (!zero && chance(3) ? "-" : "") + whole + (places.empty() ? "" : ".") + places;
  }

 private:
  std::mt19937_64 engine_{20'240'331};
};

}  // namespace millrace::test
