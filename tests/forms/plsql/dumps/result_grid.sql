"
  CREATE TABLE ""LIB"".""BOOK""
   (	""ID"" NUMBER(8,0) PRIMARY KEY,
	""TITLE"" VARCHAR2(80) DEFAULT 'n/a; it''s new' NOT NULL ENABLE
   ) "
"
  CREATE TABLE ""LIB"".""LOAN"" (""BOOK_ID"" NUMBER REFERENCES ""LIB"".""BOOK"" ON DELETE CASCADE) "
"
  CREATE OR REPLACE FORCE VIEW ""LIB"".""BOOK_V"" (""LABEL"") AS
  select title from book"
"
  CREATE OR REPLACE TRIGGER ""LIB"".""LOAN_BI"" before insert on loan for each row
begin null; end;"
"
  CREATE OR REPLACE PACKAGE BODY ""LIB"".""FINES"" wrapped
a000000
"
