% Problem  : The rules allow a loan.
% Status   : Satisfiable
include('Axioms/library.ax').
fof(loan, hypothesis, borrows(reader, atlas)).
