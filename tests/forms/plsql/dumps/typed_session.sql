SQL> create table book (
  2  id number(8,0) primary key,
  3  title varchar2(80) default 'n/a; it''s new' not null);

Table created.

SQL> desc book
 Name      Null?    Type
 --------- -------- ------------
 ID        NOT NULL NUMBER(8)

SQL> create table loan (book_id references book on delete cascade)
  2  /
SQL> create view book_v as select title label from book;
SQL> create trigger loan_bi before insert on loan for each row
  2  begin
  3
  4    null;
  5  end;
  6  /

Trigger created.

SQL> create package body fines wrapped
  2  a000000
  3  /
