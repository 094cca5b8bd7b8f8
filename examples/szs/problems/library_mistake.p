% Problem  : Once a reference book is lent, anything follows.
% Status   : ContradictoryAxioms
include('Axioms/library.ax').
fof(loan, hypothesis, borrows(reader, lexicon) & reference(lexicon)).
fof(goal, conjecture, fined(librarian)).
