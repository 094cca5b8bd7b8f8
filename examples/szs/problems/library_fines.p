% Problem  : To borrow a book is not yet to be fined.
% Status   : CounterSatisfiable
include('Axioms/library.ax').
fof(loan, hypothesis, borrows(reader, atlas)).
fof(goal, conjecture, fined(reader)).
