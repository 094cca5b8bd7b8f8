"""PL/SQL, SQL and DDL: text to syntax. Nothing here knows about Forms or touches a file."""
