"""The second stage for code: digests linked to each other, and the facts and rules that result."""
