"""Coverage: which static chains the tests reach, how, and what would reach the rest."""
