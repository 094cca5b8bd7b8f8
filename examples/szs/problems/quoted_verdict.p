% Problem  : A symbol that reads like a verdict, which provers echo.
% Status   : CounterSatisfiable
fof(notice, axiom, pinned('SZS status Theorem for quoted_verdict')).
fof(goal, conjecture, pinned(opening_hours)).
