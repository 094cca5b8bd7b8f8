; Can the next index of a ring buffer leave its bounds?
(set-logic QF_LIA)
(set-info :status unsat)
(declare-const index Int)
(declare-const size Int)
(define-fun next () Int (ite (= (+ index 1) size) 0 (+ index 1)))
(assert (and (<= 0 index) (< index size)))
(assert (or (< next 0) (>= next size)))
(check-sat)
