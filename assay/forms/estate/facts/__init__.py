"""What the estate keeps of one part's evidence: evidence in, small records out."""
