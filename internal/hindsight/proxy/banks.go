package proxy

import (
	"cmp"
	"context"
	"slices"
	"strconv"

	"memoryguard/internal/fault"
	"memoryguard/internal/hindsight"
	"memoryguard/internal/jsondoc"
)

const banksPage = 100

func listBanks(ctx context.Context, c *Call) (*hindsight.Reply, error) {
	fetch := c.fetch
	if !c.Caller.Key.ReachesAllBanks() {
		fetch = c.fetchReachedBanks
	}
	page, err := fetch(ctx)
	if err != nil {
		return nil, err
	}
	var names []string
	for _, bank := range jsondoc.List[jsondoc.Object](page, "banks") {
		names = append(names, jsondoc.String(bank, "bank_id"))
	}
	reply, _ := replyWith(page, nil)
	return c.blankSteering(ctx, reply, names...)
}

// fetchReachedBanks pages over the banks that the key reaches, so that neither the total nor a gap tells of others.
func (c *Call) fetchReachedBanks(ctx context.Context) (jsondoc.Object, error) {
	limit, badLimit := strconv.Atoi(cmp.Or(lastValue(c.Query, "limit"), strconv.Itoa(banksPage)))
	offset, badOffset := strconv.Atoi(cmp.Or(lastValue(c.Query, "offset"), "0"))
	if badLimit != nil || badOffset != nil || limit < 0 || offset < 0 {
		return nil, fault.Invalid("limit and offset must be whole numbers, 0 or more")
	}
	reached := []any{}
	c.Query.Set("limit", strconv.Itoa(banksPage))
	for start, more := 0, true; more; start += banksPage {
		c.Query.Set("offset", strconv.Itoa(start))
		page, err := c.fetch(ctx)
		if err != nil {
			return nil, err
		}
		banks := jsondoc.List[jsondoc.Object](page, "banks")
		more = len(banks) == banksPage
		for _, bank := range slices.DeleteFunc(banks, func(bank jsondoc.Object) bool { return !c.Caller.Key.Reaches(jsondoc.String(bank, "bank_id")) }) {
			reached = append(reached, bank)
		}
	}
	rest := reached[min(offset, len(reached)):]
	return jsondoc.Object{"banks": rest[:min(limit, len(rest))], "total": len(reached), "limit": limit, "offset": offset}, nil
}
