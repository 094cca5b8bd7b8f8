% Problem  : If every cube is the identity, an element commutes with its conjugates.
% Status   : Theorem
include('Axioms/group.ax').
fof(cubes, hypothesis, ![X]: mul(X, mul(X, X)) = e).
fof(goal, conjecture, ![X, Y]: mul(X, mul(inv(Y), mul(X, Y))) = mul(mul(inv(Y), mul(X, Y)), X)).
