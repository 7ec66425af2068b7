package action_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"memoryguard/internal/testkit/guardtest"
)

func TestTheFinanceGuide(t *testing.T) {
	folder := guardtest.Start(t).FollowGuide("../../docs/guide-finance.md", strings.NewReplacer(),
		`--map "active=!Treasury Freeze"`, "FAILED", "inactive", "GBP 2000.5", "in force", "block\nblock\nredeemed\n",
		"rejected", "+442079460321", "rejected")
	book, err := excelize.OpenFile(filepath.Join(folder, "harlow.xlsx"))
	if err != nil {
		t.Fatal(err)
	}
	if rows, err := book.GetRows("Decisions"); err != nil || len(rows) != 5 {
		t.Errorf("the auditor's file has %q, %v", rows, err)
	}
}
