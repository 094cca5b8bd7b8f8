theory Queues
  imports Main
begin

definition enqueue :: "'a \<Rightarrow> 'a list \<Rightarrow> 'a list" where
  "enqueue x q = q @ [x]"

lemma enqueue_length [simp]: "length (enqueue x q) = Suc (length q)"
  by (simp add: enqueue_def)

lemma enqueue_first: "hd (enqueue x q) = x"
  nitpick
  oops

lemma enqueue_last: "last (enqueue x q) = x"
  sledgehammer
  oops

lemma enqueue_set: "set (enqueue x q) = insert x (set q)"
  by auto

theorem enqueue_all: "fold enqueue xs q = q @ xs"
  sorry

end
