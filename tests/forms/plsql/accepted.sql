select a into :b.x from t where x = 1 for update of a nowait;

select a into x from t order by a desc nulls last fetch first 1 rows only;

select a into x from t offset 5 rows fetch next 1 rows with ties;

select sum(a) over (partition by b order by c rows between unbounded preceding and current row)
  into x from t;

select sum(a) over (order by c range between 1 preceding and 1 following) r, lag(d,1) ignore
  nulls over (order by e) into x,y from t;

select listagg(a, ',' on overflow truncate) within group (order by b) into x from t;

select max(a) keep (dense_rank first order by b desc) into x from t;

select level, sys_connect_by_path(n,'/'), connect_by_root n into a,b,c from emp start with mgr
  is null connect by nocycle prior id = mgr order siblings by n;

select * into r from (select a,b,c from t) pivot (sum(c) as s for b in ('x' as x, 'y' y));

select * into r from t unpivot include nulls (v for k in (a as 'A', b as 'B'));

select a into x from t as of timestamp systimestamp - interval '1' hour where b=1;

select a into x from t partition (p1) q, s.u@link.world v where q.a = v.b(+);

select x.a into v from t, xmltable('/a' passing t.doc columns a varchar2(10) path 'a', b number
  path 'b') x;

select j.a into v from t, json_table(t.doc, '$' columns (a varchar2(10) path '$.a')) j;

select xmlelement("a", xmlattributes(id as "id"), xmlagg(xmlelement(e, n) order by
  n)).getstringval() into v from t;

select cast(a as varchar2(10)), cast(multiset(select b from u) as tt), trim(leading '0' from c),
  extract(year from d) into a,b,c,d from t;

select a into v from t where (a,b) in (select c,d from u) and e >= all (select f from w) and not
  exists (select null from z where z.k=t.k);

select a into v from t left outer join u using (id) natural join w cross join x full join y on
  y.a=t.a;

select a into v from t group by rollup(a,b), grouping sets ((a),(b)) having count(*) > 1;

select count(*) into v from t having count(*) > 1 group by a;

select unique a into v from t minus select b from u union all (select c from w);

with a as (select x from t), b(y) as (select x from a union all select y+1 from b where y<3)
  search depth first by y set o cycle y set c to 1 default 0 select y into v from b;

select t.* bulk collect into arr from table(cast(x as y)) t, table(pkg.f(1)) u;

select date '2020-01-01', timestamp '2020-01-01 00:00:00' at time zone 'UTC', interval '1-2'
  year(3) to month into a,b,c from dual;

select s.nextval, sch.s2.currval, user, sysdate into a,b,c,d from sys.dual;

select case when a=1 then 'x' else case b when 1 then 2 end end c, decode(a,1,2) d into x,y from
  t;

select a into x from t where b like 'x\_%' escape '\' and c is not null and d between 1 and 2
  and e != 1 and f ^= 2 and g ! = 3;

select comment_text, type, name, value, key, count, start_date, offset, model, open, close,
  loop_no, merge, return_code, "Select" into a from t;

select t.commit, t.if, t.end into x from t;

select a into x from t where b = :blk.end and c = :blk.from and d = :blk.if;

select a into :blk.from, :blk.order from t;

select a into x from t for update skip locked;

select a into x from t for update of t.a, t.b wait 5;

select a into x from t for update order by a;

select a into x from t model dimension by (a) measures (b) rules (b[1] = 2);

select a into x from (t1 join t2 on t1.a=t2.a) left join (t3) on 1=1;

select a into x from ((select a from t) union (select a from u)) q;

select a into x from t sample (10) seed (1) where rownum<2;

select a into x from t, lateral (select b from u where u.k=t.k) l outer apply (select c from w)
  m;

select cursor(select b from u where u.a=t.a) into x from t;

select -1, +a, a*-1, a||b, a.b.c, prior a, 1e3, .5, 5. into x from t a;

select nvl(max(to_number(a)),0)+1 into x from t where rowid = :b.rowid and a = arr(i).b and c =
  rec.d;

select a into x from t where a = name_in('B.I') and b = pkg.fn and c = pkg.fn2(1) order by 1, 2
  desc;

select /*+ index(t i) */ count(distinct a), count(1), count(t.*) into x from t;

select a into arr(i).x, arr(arr.count+1) from t;

insert into t values (1, :b.x, sysdate);

insert into t values rec;

insert into t values arr(i);

insert into t x (x.a, b) values (s.nextval, (select c from u)) returning a, b into p, q;

insert into t (a,b) (select c, d from u);

insert into t (select c, d from u);

insert into t (a) with w as (select c from u) select c from w;

insert into t select * from u log errors into err$_t ('x') reject limit unlimited;

insert all into t (a) values (x) into u values (y) select x, y from w;

insert first when x>1 then into t when x>2 then into u (a) values (x) else into z select x from
  w;

insert into (select a from t) values (1);

insert into t@lnk (a) values (default) return a into x;

update t set a=1, b=(select c from u where u.k=t.k), (d,e)=(select f,g from w) where current of
  c;

update t x set x.a = x.a+1 where x.b = :b.y returning a bulk collect into arr;

update t set row = rec where id = rec.id;

update t set a = case when b=1 then 2 else 3 end, c = null;

update s.t set "A" = 1, end_date = 2, comment_ = 3, start = 1;

delete t where a=1;

delete from t x where x.a in (select a from u) returning a into v;

delete t;

delete from (select * from t where a=1);

delete from t partition (p) where a = 1;

merge into t a using (select k, v from u) b on (a.k=b.k) when matched then update set a.v=b.v
  where b.v>0 delete where a.v=0 when not matched then insert (k,v) values (b.k,b.v) where b.v>1;

merge into t using dual on (k=p) when not matched then insert values (p, 1);

merge into t using u on (t.k=u.k) when matched then update set v = case when u.v=1 then 1 end
  log errors into e reject limit 1;

lock table t, u in exclusive mode nowait;

lock table t in row share mode;

lock table t in share update mode;

set transaction read only; set transaction use rollback segment r;

commit work comment 'x'; commit write batch nowait; rollback to savepoint a; rollback work to a;
  savepoint a; standard.commit;

x := q'[it's]' || nq'!a!' || n'a' || Q'{a}';

x := a.b(1).c(2)(3).d; a(1).extend; a.delete(1,2); x := c%rowcount + sql%rowcount +
  sql%bulk_rowcount(i) + sql%bulk_exceptions(i).error_code;

x := case when a then 1 else 2 end + 1; y := a is null; z := not a and b in (1,2) or c not
  between 1 and 2;

x := a mod 2 + mod(a,2) + 2**3; y := t(1,2) multiset union distinct u; z := a member of b; w :=
  new obj(1);

x := (sysdate - d) day to second; y := d at local; z := d at time zone 'UTC';

x := interval '1' day; y := date '2020-01-01'; z := $$plsql_unit || $$plsql_line;

if:system.x='a'then null;elsif(a=b)then null;else null;end if;

if a then null; else if b then null; end if; end if;

if a then null; end  if ; <<l>> for i in reverse 1..10 loop exit l when i=1; continue when i=2;
  end loop l; goto l;

for r in (select a from t) loop null; end loop; for r in c(1) loop null; end loop; for r in c
  loop null; end loop;

for i in 1 .. a.count loop null; end loop; for i in a.first..a.last loop null; end loop; for i
  in 1.. 5 loop null; end loop;

for r in ((select a from t) union (select b from u)) loop null; end loop;

for r in ((select a from t) order by 1) loop null; end loop;

for r in (with w as (select a from t) select a from w) loop null; end loop;

while(a)loop null;end loop; loop fetch c bulk collect into a limit 100; exit when c%notfound;
  end loop;

forall i in 1..a.count save exceptions insert into t values a(i); forall i in indices of a
  between 1 and 2 update t set x=a(i); forall i in values of a delete t where x=a(i);

forall i in 1..n execute immediate 'x' using a(i);

open c; open c(1, p=>2); open c for select a from t; open c for 'x' || y using a, b; open :c for
  select 1 from dual; close c; fetch c into a, :b.c;

open c for (select a from t) union (select b from u);

execute immediate 'x' bulk collect into a using in b, out c, in out d returning into e;

execute immediate ('x'); execute immediate 'x' using a returning bulk collect into b;

declare a number(10,2) not null := 1; b constant varchar2(10 char) default 'x'; c t.a%type; d
  t%rowtype; e exception; pragma exception_init(e, -20001); f timestamp(6) with local time zone; g
  interval day(2) to second(6); h long raw; i double precision; j pls_integer range 1..2; k
  s.t.a@l%type; begin null; end;

declare type r is record (a number := 1, b t.a%type); type t is table of r index by
  binary_integer; type v is varray(10) of number; type c is ref cursor return r; subtype s is
  number(2) not null; x t; begin null; end;

declare cursor c (p in number default 1, q varchar2) return t%rowtype is select a from t for
  update; cursor d is (select a from t); procedure p; function f return number deterministic
  result_cache relies_on(t) is begin return 1; end f; begin null; end;

declare type varchar2(10); name varchar2(1); value number; count number; cursor_id number;
  function varchar2(1); trigger varchar2(10); package varchar2(3); timestamp date; date1 date;
  before number; member number; map number; static number; final number; begin type := 1; trigger
  := 'x'; function := 'a'; end;

declare item item; alert alert; block block; pl paramlist; w window; rg recordgroup; o
  ole2.obj_type; f text_io.file_type; begin null; end;

declare a national char varying(10); b character varying(10); c nvarchar2(10); d ref t; e
  varchar2(10) character set any_cs; begin null; end;

begin null; exception when no_data_found or pkg.e then raise; when others then raise
  form_trigger_failure; end;

begin null; end; begin null; end; exception when others then null;

$if dbms_db_version.ver_le_10 $then null; $elsif $$x $then null; $else $error 'x' $end $end

function f (a in out nocopy t) return t pipelined parallel_enable (partition a by any) authid
  current_user as pragma autonomous_transaction; begin pipe row (a); return; end;

function f return number is external library l name "x" parameters (a int);

function f return number as language java name 'a.b() return int';

function f(a number) return number aggregate using t;

package p authid definer as pragma serially_reusable; procedure a; function b return number;
  pragma restrict_references(b, wnds, wnps); cursor c return t%rowtype; end p;

package body p is x number; procedure a is begin null; end a; begin x := 1; exception when
  others then null; end p;

package p is procedure a; pragma interface(c, a, 11265); end;

package body p is procedure delete(a number) is begin null; end delete; procedure open is begin
  close; commit_form; end open; function exists return boolean is begin return true; end;
  procedure lock_row is begin null; end; procedure loop_it is begin null; end; end;

create or replace editionable package body "S"."P" as procedure "A" is begin null; end "A"; end
  "P";

create or replace type t force as object (a number, member function f return number, constructor
  function t(self in out t) return self as result) not final;

create or replace type body t as member function f return number is begin return self.a; end;
  constructor function t(self in out t) return self as result is begin return; end; map member
  function m return number is begin return 1; end; overriding member procedure p is begin (self as
  s).p; end; end;

create or replace trigger t before insert or update of a, b on s.t referencing new as n old as o
  for each row follows u when (n.a > 0) declare x number; begin :n.a := 1; if updating('A') then
  null; end if; end t;

create trigger t for insert on t compound trigger x number; before statement is begin null; end
  before statement; after each row is y number; begin null; end after each row; end t;

create trigger t after insert on t for each row call p(:new.a)

create trigger t before insert on t for each row <<l>> begin null; end l;

message('a');message('
  ',no_acknowledge);synchronize;enter;down;up;exit_form(no_validate);print;help;post;replace_menu;bell;pause;

call_form('a', hide, do_replace, no_query_only, pl); web.show_document('x','_blank');
  :b.i:=:b.j; :global.x := null; :parameter.p := - 1;

if a in ('a') and b not in ('c','d') and c like 'a%' and (d,e) = (1,2) then null; end if;

if not(a) and not form_success and c%isopen and a.exists(1) and inserting then null; end if;

if a is not null then return(a); end if; return (a) + 1; return;

x := to_date(a, 'dd') + 1/24; y := trim(a); z := trim(both ' ' from a); w := chr(10); v :=
  translate(a,'b','c'); u := extract(x, '/a'); t := cast(a as date);

x := to_number(a default 0 on conversion error); y := json_object('a' value 1, key 'b' value c
  format json returning clob); z := treat(a as t).b;

x := sqlerrm(-sqlcode) || sqlerrm; y := user; p@lnk(1); s.p.q@lnk.world(1); x := f@lnk;

exit; continue; null;; raise a.b;

continue(1); exit_form; open_form('a'); close_form; fetch_records; lock_record; delete_record;
  insert_record; update_record; select_all; merge; execute_query; set_x; commit_form;
  rollback_form; pipe; return_x;

delete(1); a.delete; update_x(1);

año := größe + 名前; :блок.поле := 1;

pragma inline(p, 'YES'); p;

<<a>> <<b>> declare x number; begin a.x := 1; end a;

x := 1.e2 + 1f + 1.5d; for i in 1..x loop null; end loop; if a=1then null; end if;

x := prior; y := new; z := date; w := interval + 1; v := timestamp; rem := 1; x := a rem b; at
  := 1; x := member;

declare x number; begin null; end; /
