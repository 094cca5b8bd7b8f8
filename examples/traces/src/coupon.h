#pragma once
#include <string>

namespace shop {

// The discount that a code gives: "WELCOME" is 10 per cent, "SAVE 15" is 15.
int percent_off(const std::string &code);
int check_digit(int number);

} // namespace shop
