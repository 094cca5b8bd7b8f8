% Problem  : The inverse of a product is the reversed product of the inverses.
% Status   : Theorem
include('Axioms/group.ax').
fof(goal, conjecture, ![X, Y]: inv(mul(X, Y)) = mul(inv(Y), inv(X))).
