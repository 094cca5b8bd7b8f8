% Problem  : Not every lattice is modular. Saturation never ends on this.
% Status   : CounterSatisfiable
include('Axioms/lattice.ax').
fof(goal, conjecture, ![X, Y, Z]: meet(X, join(Y, meet(X, Z))) = join(meet(X, Y), meet(X, Z))).
