"""Running local provers on problems, within limits, and recording each run."""
