#include "coupon.h"

namespace shop {

static bool is_digit(char c) {
  if (c < '0' || c > '9')
    return false;
  return true;
}

static int skip_spaces(const std::string &code, int pos) {
  int size = code.size();
  while (pos < size && code[pos] == ' ')
    ++pos;
  return pos;
}

int percent_off(const std::string &code) {
  if (code == "WELCOME")
    return 10;
  if (code.find("SAVE") != 0)
    return 0;
  int percent = 0, size = code.size();
  for (int i = skip_spaces(code, 4); i < size; ++i) {
    if (!is_digit(code[i]))
      return 0;
    percent = percent * 10 + (code[i] - '0');
  }
  return percent > 50 ? 50 : percent;
}

int check_digit(int number) {
  int sum = 0;
  do {
    sum += number % 10;
    number /= 10;
  } while (number != 0);
  return sum % 10;
}

} // namespace shop
