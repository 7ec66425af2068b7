package record

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"memoryguard/internal/text/sensitive"
)

var (
	ibanStart  = regexp.MustCompile(`^[A-Z]{2}[0-9]{2}.{8}`)
	scientific = regexp.MustCompile(`(?i)^[0-9]([.,][0-9]+E\+?|E\+)[0-9]+$`)
	masked     = regexp.MustCompile(`(?i)[*•●#…]|xxx|^xx|\.\.\.`)
)

func ibanLength(account string) int {
	if ibanStart.MatchString(account) {
		return sensitive.IBANLength(account[:2])
	}
	return 0
}

// IsIBAN reports whether a canonical account starts as an IBAN does.
func IsIBAN(account string) bool { return ibanLength(account) > 0 }

// CheckIntact refuses an identifier that a spreadsheet has rounded.
func CheckIntact(raw string) error {
	if scientific.MatchString(strings.TrimSpace(raw)) {
		return errors.New("is in scientific notation, so digits are lost; format the column as text and export again")
	}
	return nil
}

// checkAccount refuses a number that could never be paid.
func checkAccount(raw string) error {
	if masked.MatchString(raw) {
		return errors.New("is masked, and a masked number cannot authorise a payment; export the full number")
	}
	account, err := Account.Canonical(raw, "")
	if err != nil {
		return err
	}
	if Digits(account) == "" {
		return errors.New("has no digits")
	}
	length := ibanLength(account)
	if length == 0 {
		return nil
	}
	if len(account) != length {
		return fmt.Errorf("has %d characters, and an IBAN of %s has %d", len(account), account[:2], length)
	}
	if !sensitive.ChecksumHolds(account) {
		return errors.New("fails the IBAN checksum")
	}
	return nil
}
