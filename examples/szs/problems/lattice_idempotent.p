% Problem  : Meet is idempotent.
% Status   : Theorem
include('Axioms/lattice.ax').
fof(goal, conjecture, ![X]: meet(X, X) = X).
