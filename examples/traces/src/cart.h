#pragma once
#include <string>
#include <vector>

namespace shop {

enum Zone { Local, National, Islands, Abroad };

struct Line {
  int cents, quantity;
};

class Cart {
public:
  bool add(int cents, int quantity);
  int size() const;
  int subtotal() const;

private:
  std::vector<Line> lines;
};

int boxes(int items);
int shipping(Zone zone);
int total(const Cart &cart, const std::string &code, Zone zone);
int refund(int cents, int days);

} // namespace shop
