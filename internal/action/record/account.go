package record

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// ibanLengths gives, for each length, the countries whose IBANs have it.
var ibanLengths = map[int]string{
	15: "NO", 16: "BE", 18: "DK FI FK FO GL NL SD", 19: "MK SI", 20: "AT BA EE KZ LT LU MN XK",
	21: "CH HR LI LV", 22: "BG BH CR DE GB GE IE ME RS VA", 23: "AE GI IL IQ OM SO TL",
	24: "AD CZ ES MD PK RO SA SE SK TN VG", 25: "LY PT ST", 26: "IS TR", 27: "BI DJ FR GR IT MC MR SM",
	28: "AL AZ BY CY DO GT HN HU LB NI PL SV", 29: "BR EG PS QA UA", 30: "JO KW MU YE", 31: "MT SC", 32: "LC", 33: "RU",
}

var (
	ibanStart  = regexp.MustCompile(`^[A-Z]{2}[0-9]{2}.{8}`)
	scientific = regexp.MustCompile(`(?i)^[0-9]([.,][0-9]+E\+?|E\+)[0-9]+$`)
	masked     = regexp.MustCompile(`(?i)[*•●#…]|xxx|^xx|\.\.\.`)
)

func ibanLength(account string) int {
	if ibanStart.MatchString(account) {
		for length, countries := range ibanLengths {
			if strings.Contains(countries, account[:2]) {
				return length
			}
		}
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
	remainder := int64(0)
	for _, char := range account[4:] + account[:4] {
		value, _ := strconv.ParseInt(string(char), 36, 0)
		if value > 9 {
			remainder *= 10
		}
		remainder = (remainder*10 + value) % 97
	}
	if remainder != 1 {
		return errors.New("fails the IBAN checksum")
	}
	return nil
}
