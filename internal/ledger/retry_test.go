package ledger

import (
	"errors"
	"fmt"
	"testing"

	"github.com/jackc/pgx/v5/pgconn"
)

func TestRetryReturnsAViolationThatComesBack(t *testing.T) {
	violation := &pgconn.PgError{Code: uniqueViolation, ConstraintName: "banks_name_key", Detail: "Key (name)=(a) already exists."}
	tries := 0
	err := Retry(t.Context(), func() error {
		tries++
		return violation
	})
	if !errors.Is(err, violation) || tries != 2 {
		t.Errorf("got %v after %d tries, want the violation after 2", err, tries)
	}
}

func TestRetryGoesOnWhileOthersTakeEachNextKey(t *testing.T) {
	place := 0
	err := Retry(t.Context(), func() error {
		if place++; place == 10 {
			return nil
		}
		return &pgconn.PgError{Code: uniqueViolation, ConstraintName: "reservations_pkey", Detail: fmt.Sprint("place ", place)}
	})
	if err != nil || place != 10 {
		t.Errorf("got %v at place %d, want success at 10", err, place)
	}
}
