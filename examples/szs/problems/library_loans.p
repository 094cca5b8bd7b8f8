% Problem  : A book that is out on loan is no reference book.
% Status   : Theorem
include('Axioms/library.ax').
fof(loan, hypothesis, borrows(reader, atlas)).
fof(goal, conjecture, ~ reference(atlas)).
