#include "cart.h"
#include "coupon.h"

namespace shop {

bool Cart::add(int cents, int quantity) {
  if (cents < 0 || quantity < 1)
    return false;
  lines.push_back({cents, quantity});
  return true;
}

int Cart::size() const { return lines.size(); }

int Cart::subtotal() const {
  int sum = 0;
  for (const Line &line : lines) {
    sum += line.cents * line.quantity;
    if (line.quantity >= 10) // The tenth is free.
      sum -= line.cents;
  }
  return sum;
}

int boxes(int items) {
  if (items <= 6)
    return 1;
  return 1 + boxes(items - 6);
}

int shipping(Zone zone) {
  int cents = 0;
  switch (zone) {
  case Local:
    break;
  case Islands:
    cents += 300;
  case National:
    cents += 500;
    break;
  default:
    cents = 1500;
  }
  return cents;
}

int total(const Cart &cart, const std::string &code, Zone zone) {
  int cents = cart.subtotal();
  if (!code.empty())
    cents -= cents * percent_off(code) / 100;
  if (cents >= 5000)
    return cents;
  return cents + shipping(zone);
}

int refund(int cents, int days) {
  if (days > 30)
    return 0;
  return cents;
}

} // namespace shop
