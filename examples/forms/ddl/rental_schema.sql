REM Equipment rental: tables, keys and stored code. Run in SQL*Plus as the owning schema.

SET DEFINE OFF
PROMPT Creating tables

CREATE TABLE client (
  client_id     NUMBER(8)     NOT NULL,
  name          VARCHAR2(60)  NOT NULL,
  phone         VARCHAR2(20),
  credit_limit  NUMBER(10,2)  DEFAULT 2000 NOT NULL,
  on_hold       CHAR(1)       DEFAULT 'N' NOT NULL,
  CONSTRAINT client_pk PRIMARY KEY (client_id),
  CONSTRAINT client_name_uk UNIQUE (name),
  CONSTRAINT client_on_hold_ck CHECK (on_hold IN ('Y', 'N'))
);

CREATE TABLE equipment (
  equipment_code  VARCHAR2(10)  NOT NULL,
  description     VARCHAR2(60)  NOT NULL,
  daily_rate      NUMBER(8,2)   NOT NULL,
  units_free      NUMBER(4)     DEFAULT 0 NOT NULL,
  CONSTRAINT equipment_pk PRIMARY KEY (equipment_code),
  CONSTRAINT equipment_free_ck CHECK (units_free >= 0)
);

CREATE TABLE rental (
  rental_id   NUMBER(8)    NOT NULL,
  client_id   NUMBER(8)    NOT NULL,
  start_date  DATE         NOT NULL,
  due_date    DATE         NOT NULL,
  status      VARCHAR2(8)  DEFAULT 'OPEN' NOT NULL,
  terms       VARCHAR2(8)  DEFAULT 'PREPAID' NOT NULL,
  created_by  VARCHAR2(30),
  created_on  DATE,
  updated_by  VARCHAR2(30),
  CONSTRAINT rental_pk PRIMARY KEY (rental_id),
  CONSTRAINT rental_status_ck CHECK (status IN ('OPEN', 'RETURNED')),
  CONSTRAINT rental_dates_ck CHECK (due_date >= start_date)
) TABLESPACE users PCTFREE 10;

CREATE TABLE rental_line (
  rental_id       NUMBER(8)     NOT NULL,
  line_no         NUMBER(3)     NOT NULL,
  equipment_code  VARCHAR2(10)  NOT NULL REFERENCES equipment,
  quantity        NUMBER(3)     NOT NULL,
  daily_rate      NUMBER(8,2)   NOT NULL,
  CONSTRAINT rental_line_pk PRIMARY KEY (rental_id, line_no)
);

CREATE TABLE payment (
  payment_id  NUMBER(10)    NOT NULL,
  rental_id   NUMBER(8)     NOT NULL,
  paid_on     DATE          DEFAULT SYSDATE NOT NULL,
  amount      NUMBER(10,2)  NOT NULL,
  method      VARCHAR2(8)   NOT NULL,
  CONSTRAINT payment_pk PRIMARY KEY (payment_id),
  CONSTRAINT payment_amount_ck CHECK (amount > 0)
);

CREATE TABLE rental_event (
  rental_id    NUMBER(8)    NOT NULL,
  happened_on  DATE         DEFAULT SYSDATE NOT NULL,
  new_status   VARCHAR2(8)  NOT NULL
);

PROMPT Adding foreign keys

ALTER TABLE rental ADD CONSTRAINT rental_client_fk
  FOREIGN KEY (client_id) REFERENCES client (client_id);
ALTER TABLE rental_line ADD CONSTRAINT rental_line_rental_fk
  FOREIGN KEY (rental_id) REFERENCES rental (rental_id) ON DELETE CASCADE;
ALTER TABLE payment ADD CONSTRAINT payment_rental_fk
  FOREIGN KEY (rental_id) REFERENCES rental (rental_id);
ALTER TABLE rental_event ADD CONSTRAINT rental_event_rental_fk
  FOREIGN KEY (rental_id) REFERENCES rental (rental_id) ON DELETE CASCADE;

CREATE INDEX rental_client_ix ON rental (client_id);

CREATE SEQUENCE client_seq START WITH 100;
CREATE SEQUENCE rental_seq START WITH 5000;
CREATE SEQUENCE payment_seq;

CREATE OR REPLACE VIEW open_rental_v AS
SELECT r.rental_id, r.client_id, r.start_date, r.due_date
  FROM rental r
 WHERE r.status = 'OPEN'
  WITH READ ONLY;

CREATE SYNONYM stock FOR equipment;

COMMENT ON COLUMN rental.terms IS 'PREPAID, or ACCOUNT for a client who is invoiced monthly';

PROMPT Creating stored code

CREATE OR REPLACE TRIGGER rental_biu
BEFORE INSERT OR UPDATE ON rental
FOR EACH ROW
BEGIN
  IF INSERTING THEN
    :new.created_by := USER;
    :new.created_on := SYSDATE;
  ELSIF :old.status = 'RETURNED' THEN
    RAISE_APPLICATION_ERROR(-20010, 'A returned rental cannot be changed');
  ELSIF :new.status <> :old.status THEN
    INSERT INTO rental_event (rental_id, new_status) VALUES (:new.rental_id, :new.status);
  END IF;
END;
/

CREATE OR REPLACE PACKAGE billing AS
  FUNCTION balance (p_client_id IN NUMBER) RETURN NUMBER;
  PROCEDURE close_rental (p_rental_id IN NUMBER);
END billing;
/

CREATE OR REPLACE PACKAGE BODY billing AS
  FUNCTION balance (p_client_id IN NUMBER) RETURN NUMBER IS
    v_charged NUMBER;
    v_paid    NUMBER;
  BEGIN
    SELECT NVL(SUM(l.quantity * l.daily_rate * (r.due_date - r.start_date + 1)), 0)
      INTO v_charged
      FROM rental r
      JOIN rental_line l ON l.rental_id = r.rental_id
     WHERE r.client_id = p_client_id;
    SELECT NVL(SUM(p.amount), 0)
      INTO v_paid
      FROM payment p
     WHERE p.rental_id IN (SELECT rental_id FROM rental WHERE client_id = p_client_id);
    RETURN v_charged - v_paid;
  END balance;

  PROCEDURE close_rental (p_rental_id IN NUMBER) IS
  BEGIN
    MERGE INTO equipment e
    USING (SELECT equipment_code, SUM(quantity) AS quantity
             FROM rental_line
            WHERE rental_id = p_rental_id
            GROUP BY equipment_code) l
       ON (e.equipment_code = l.equipment_code)
     WHEN MATCHED THEN UPDATE SET e.units_free = e.units_free + l.quantity;
    UPDATE rental SET status = 'RETURNED' WHERE rental_id = p_rental_id;
  END close_rental;
END billing;
/

INSERT INTO equipment VALUES ('MIX-150', 'Concrete mixer, 150 l', 28, 6);
INSERT INTO equipment VALUES ('TWR-6', 'Scaffold tower, 6 m', 45, 4);
COMMIT;
