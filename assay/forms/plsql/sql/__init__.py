"""SQL statements: which tables, columns, binds and functions they use."""
