package identity

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Rights are what a person who signs in may do, and where.
type Rights struct {
	Role   Role     `yaml:"role" json:"role"`
	Banks  []string `yaml:"banks" json:"banks"`
	Grants []Grant  `yaml:"grants" json:"grants"`
}

// GroupRule gives rights to the members of one of the issuer's groups. Without banks it covers all.
type GroupRule struct {
	Group  string `yaml:"group"`
	Rights `yaml:",inline"`
}

// Validate names what is wrong with a rule.
func (r GroupRule) Validate() error {
	switch {
	case strings.TrimSpace(r.Group) == "":
		return errors.New("a rule needs a group")
	case r.Role != Analyst && r.Role != Admin:
		return fmt.Errorf("the role of %q must be analyst or admin", r.Group)
	case r.Banks != nil && len(r.Banks) == 0, slices.Contains(r.Banks, ""):
		return fmt.Errorf("name the banks of %q, or leave banks out for all", r.Group)
	}
	for _, grant := range r.Grants {
		if !slices.Contains([]Grant{Steer, Approve, Redeem}, grant) {
			return fmt.Errorf("%q has the grant %q; the grants are steer, approve and redeem", r.Group, grant)
		}
	}
	return nil
}

// RightsOf gives the rights of a member of the groups, and the groups that have a rule. With none there are no rights.
//
// One role and one set of grants hold in all of a person's banks, so adding rules up would carry one bank's rights
// into another. The strongest rule counts instead. It gains the grants of the rules that cover its banks, and then
// the banks of the rules that give as much.
func RightsOf(rules []GroupRule, groups []string) (rights Rights, matched []string) {
	var held []Key
	for _, rule := range rules {
		if slices.Contains(groups, rule.Group) {
			held = append(held, Key{Role: rule.Role, Banks: rule.Banks, Grants: rule.Grants}.WithDefaults())
			matched = append(matched, rule.Group)
		}
	}
	if len(held) == 0 {
		return Rights{}, nil
	}
	strongest := slices.MaxFunc(held, func(a, b Key) int {
		return cmp.Or(cmp.Compare(roleRanks[a.Role], roleRanks[b.Role]), cmp.Compare(len(a.Grants), len(b.Grants)))
	})
	rights = Rights{Role: strongest.Role, Banks: slices.Clone(strongest.Banks), Grants: []Grant{}}
	for _, rule := range held {
		// A pattern that matches another pattern's text matches every bank that the other does.
		if all(strongest.Banks, rule.Reaches) {
			rights.Grants = append(rights.Grants, rule.Grants...)
		}
	}
	for _, rule := range held {
		if rule.Is(rights.Role) && all(rights.Grants, rule.Has) {
			rights.Banks = append(rights.Banks, rule.Banks...)
		}
	}
	rights.Banks, rights.Grants = distinct(rights.Banks), distinct(rights.Grants)
	return rights, distinct(matched)
}

func all[T any](items []T, holds func(T) bool) bool {
	return !slices.ContainsFunc(items, func(item T) bool { return !holds(item) })
}

func distinct[T cmp.Ordered](items []T) []T {
	slices.Sort(items)
	return slices.Compact(items)
}
