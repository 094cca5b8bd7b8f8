lemma honest: "True" by simp
lemma cheat: "False" sorry
