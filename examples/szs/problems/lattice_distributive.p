% Problem  : One distributive law gives the other.
% Status   : Theorem
include('Axioms/lattice.ax').
fof(law, hypothesis, ![X, Y, Z]: meet(X, join(Y, Z)) = join(meet(X, Y), meet(X, Z))).
fof(goal, conjecture, ![X, Y, Z]: join(X, meet(Y, Z)) = meet(join(X, Y), join(X, Z))).
