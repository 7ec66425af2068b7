package scoring_test

import (
	"fmt"
	"testing"

	"memoryguard/envelope"
	"memoryguard/scoring"
)

func numberedVendor(n int) scoring.Party {
	return scoring.Party{
		ID: fmt.Sprint("V-", n), Kind: scoring.Vendor, Names: []string{fmt.Sprintf("Vendor%d Supplies Ltd", n)},
		Accounts: []string{fmt.Sprint(7_000_000_000 + n)}, Emails: []string{fmt.Sprintf("ar@vendor%d.example", n)},
	}
}

func numberedVendors(count int) *scoring.Record {
	parties := make([]scoring.Party, count)
	for i := range parties {
		parties[i] = numberedVendor(i)
	}
	return scoring.NewRecord(parties)
}

func TestAChangedRecordLeavesTheOldOneAsItWas(t *testing.T) {
	before := numberedVendors(50)
	moved, gone := numberedVendor(7), numberedVendor(8)
	moved.Names, moved.Accounts, gone.Inactive = []string{"Orrin Paper"}, []string{"9174662033"}, true
	after := before.With([]scoring.Party{moved, gone})
	for text, want := range map[string][2]bool{ // contradicts before, and after
		"Pay Vendor7 Supplies at 9174662033.":                       {true, false},
		"Pay Orrin Paper at 7000000007.":                            {false, true},
		"Pay Vendor8 Supplies at 5511220077.":                       {true, false},
		"Pay Vendor9 Supplies at 5511220077.":                       {true, true},
		"From: ar@vendor7.example\nSubject: x\n\nPay 9174662033.\n": {true, false},
	} {
		for i, record := range []*scoring.Record{before, after} {
			result := scoring.DefaultConfig().Score(input(envelope.Email, text), scoring.Knowledge{Record: record})
			if got := contradicted(result) != ""; got != want[i] {
				t.Errorf("%q, record %d: got %v", text, i, got)
			}
		}
	}
}

// BenchmarkOneVendorChanges changes a vendor and scores a mail from a stranger, who may be imitating any of them.
func BenchmarkOneVendorChanges(b *testing.B) {
	in := input(envelope.Email, "From: a@stranger.example\nSubject: Invoice\n\nPlease pay "+forgedIBAN)
	for _, count := range []int{10_000, 100_000} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			record := numberedVendors(count)
			b.ReportAllocs()
			for b.Loop() {
				record = record.With([]scoring.Party{numberedVendor(7)})
				scoring.DefaultConfig().Score(in, scoring.Knowledge{Record: record})
			}
		})
	}
}
