% Problem  : A delivery raises the stock.
% Status   : Theorem
tff(goal, conjecture,
    ![Stock: $int, Delivery: $int]: ($greater(Delivery, 0) => $less(Stock, $sum(Stock, Delivery)))).
