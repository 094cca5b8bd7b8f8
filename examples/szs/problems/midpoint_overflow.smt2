; Can (low + high) / 2 fall below low in 32 bits?
(set-logic QF_BV)
(set-info :status sat)
(declare-const low (_ BitVec 32))
(declare-const high (_ BitVec 32))
(assert (bvule low high))
(assert (bvult (bvlshr (bvadd low high) #x00000001) low))
(check-sat)
