package ledger

import (
	"strconv"
	"strings"

	"memoryguard/internal/fault"
)

// ParseID reads the number of an id such as key_3 or heal_12.
func ParseID(prefix, text string) (int64, error) {
	digits, found := strings.CutPrefix(text, prefix+"_")
	number, err := strconv.ParseInt(digits, 10, 64)
	if !found || err != nil || number < 0 {
		return 0, fault.NotFound("there is no %q", text)
	}
	return number, nil
}
