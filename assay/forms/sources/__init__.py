"""Files to model: what was supplied, what each file is, and the objects and text inside it."""
