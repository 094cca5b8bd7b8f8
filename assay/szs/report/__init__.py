"""Records of runs to a comparison of provers: one offline page, or a CSV."""
