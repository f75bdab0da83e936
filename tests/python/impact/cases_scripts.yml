# Scripts that read `orders`. `hit` is all that a change to orders.amount reaches.
followed:
  by position:
    dialect: hive
    sql: |
      create table dw.t (a int, b int);
      insert into dw.t select amount as b, id as a from main.orders
    hit: [dw.t.a]
  listed:
    dialect: postgres
    sql: |
      create table dw.t (a int, b int);
      insert into dw.t (b, a) select amount, id from main.orders
    hit: [dw.t.b]
  twice:
    dialect: hive
    sql: |
      create table dw.t (a int, b int);
      insert into dw.t select amount, amount from main.orders
    hit: [dw.t.a, dw.t.b]
  two inserts:
    dialect: hive
    sql: |
      create table dw.t (a int, b int);
      insert into dw.t select id, amount from orders;
      insert into dw.t select id, id from orders
    hit: [dw.t.b]
  dynamic partition:
    dialect: spark
    sql: |
      create table dw.t (p int, a int) using parquet partitioned by (p);
      insert overwrite dw.t partition (p) select id, amount from orders
    hit: [dw.t.p]
  cte:
    dialect: hive
    sql: |
      create table dw.t (a int, b int);
      with x as (select * from orders) insert into table dw.t select id, amount from x
    hit: [dw.t.b]
  multi-insert:
    dialect: hive
    sql: |
      create table dw.t (a int, b int);
      from main.orders o insert overwrite table dw.t select o.id, o.amount insert overwrite table dw.u select id where amount > 1
    hit: [dw.t.b, dw.u]
  views:
    dialect: postgres
    sql: |
      create view dw.w as select n, id from dw.v;
      create or replace view dw.v (id, n) as select id, amount from orders
    hit: [dw.v.n, dw.w.n]
  update:
    dialect: postgres
    sql: |
      update dw.t set a = o.amount, b = o.id from main.orders o where o.id = t.id
    hit: [dw.t.a]
  update filter:
    dialect: mysql
    sql: |
      update dw.t t join main.orders o on o.id = t.id set t.b = 1 where o.amount > 1
    hit: [dw.t.b]
  delete:
    dialect: postgres
    sql: |
      delete from dw.t where id in (select id from orders where amount > 1)
    hit: [dw.t]
  merge:
    dialect: snowflake
    sql: |
      merge into dw.t t using main.orders o on t.id = o.id when matched then update set a = o.amount when not matched then insert (id, b) values (o.id, o.amount)
    hit: [dw.t.a, dw.t.b]
  merge star:
    dialect: spark
    sql: |
      merge into dw.t t using (select id, amount from orders) o on t.id = o.id when matched then update set * when not matched then insert *
    hit: [dw.t.amount]
  scratch:
    dialect: hive
    sql: |
      create table dw.s as select id, amount from orders;
      create table dw.t as select amount as a from dw.s;
      drop table dw.s
    hit: [dw.t.a]
  swap:
    dialect: hive
    sql: |
      create table dw.n as select id, amount from orders;
      drop table dw.t;
      alter table dw.n rename to dw.t
    hit: [dw.t.amount]
  variables:
    dialect: hive
    sql: |
      set hivevar:src=main.orders;
      create table dw.t as select amount from ${hivevar:src};
      create table dw.u as select amount from ${db}.orders
    hit: [dw.t.amount, dw.u.amount]
  plpgsql:
    dialect: postgres
    sql: |
      create procedure p(p_day date) language plpgsql as $$ declare n int;
      begin if n > 0 then insert into dw.t (a, b) select amount, id from orders where dt = p_day;
      end if;
      end; $$;
    hit: [dw.t.a]
  tsql:
    dialect: tsql
    sql: |
      create procedure p @d date as
      begin
      select id, amount into #x from main.orders where dt = @d
      update #x set id = 1
      insert into dw.t (a, b)
      select amount, id from #x
      end
      GO
    hit: [dw.t.a]
  mysql:
    dialect: mysql
    sql: |
      delimiter //
      create procedure p(in d date) begin insert into dw.t (a) select amount from main.orders where dt = d;
      end //
      delimiter ;
    hit: [dw.t.a]
  reports:
    dialect: trino
    sql: |
      select id from main.orders;
      select amount from main.orders
    hit: [jobs/a.sql#2.amount]
  cached:
    dialect: spark
    sql: |
      cache table c as select amount from orders;
      insert into dw.t (a) select * from c
    hit: [dw.t.a]
  on commit:
    dialect: postgres
    sql: |
      create temp table x on commit drop as select * from orders;
      insert into dw.t (a) select amount from x
    hit: [dw.t.a]
  altered view:
    dialect: hive
    sql: |
      alter view dw.v as select amount from orders
    hit: [dw.v.amount]
  like:
    dialect: hive
    sql: |
      create table dw.t like main.orders;
      insert into dw.t select amount, id, status, note, dt from orders
    hit: [dw.t.id]
  housekeeping:
    dialect: hive
    sql: |
      add jar /lib/udf.jar;
      create temporary function f as 'com.example.F';
      alter table dw.t drop if exists partition (dt = '${day}');
      insert into dw.t (a, b) select f(amount), id from orders limit ${n}
    hit: [dw.t.a]
by_table:
  execute:
    dialect: snowflake
    sql: |
      execute immediate 'insert into dw.t select ' || c || ' from main.orders'
  built up:
    dialect: tsql
    sql: |
      declare @s nvarchar(99) = 'insert into dw.t select * from main.orders';
      exec(@s)
  pasted:
    dialect: hive
    sql: |
      insert into dw.t select id from main.orders where ${condition}
  unparsed:
    dialect: hive
    sql: |
      insert into dw.t select id ((( from main.orders
  quoted body:
    dialect: postgres
    sql: |
      create function f() returns void as 'insert into dw.t select id from orders' language sql
  through a variable:
    dialect: postgres
    sql: |
      do $$ declare v int;
      begin select max(id) into v from orders;
      update dw.t set a = v;
      end $$
  through a T-SQL variable:
    dialect: tsql
    sql: |
      declare @v int;
      select @v = max(id) from main.orders;
      update dw.t set a = @v
  through a temporary table:
    dialect: hive
    sql: |
      create temporary table x as select ${columns} from orders;
      insert into dw.t select * from x
