package api

import "testing"

func TestOfRequestsThatStandInEachOthersWayTheLastGoesOn(t *testing.T) {
	all := newBudget(400 << 20)
	shares := []*share{{budget: all}, {budget: all}, {budget: all}}
	for _, s := range shares {
		if err := s.need(all.largest / 4); err != nil {
			t.Fatal(err)
		}
	}
	for i, s := range shares {
		if err := s.need(all.largest); (err == nil) != (i == len(shares)-1) {
			t.Errorf("request %d got %v", i, err)
		}
	}
	for _, s := range shares {
		s.release()
	}
	if err := (&share{budget: all}).need(all.largest); err != nil {
		t.Errorf("the budget is not free again: %v", err)
	}
}
