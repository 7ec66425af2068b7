package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"memoryguard/gate"
)

func init() { commands = append(commands, policyCommand) }

type policyReport struct {
	Version string            `json:"version"`
	Kinds   []gate.Coverage   `json:"kinds"`
	Cases   []gate.CaseResult `json:"cases"`
}

func policyCommand() *cobra.Command {
	check := &cobra.Command{
		Use: "check [FILE]", Short: "Validate a policy, run its cases and show what it checks", Args: cobra.MaximumNArgs(1),
		Long:    "Validate a policy file, run its cases and show which fields of each kind are checked.\nWith no file it shows the built-in policy. It needs no services.",
		Example: "  memoryguard policy check policy.yaml",
	}
	asJSON := check.Flags().Bool("json", false, "print JSON")
	check.RunE = func(cmd *cobra.Command, args []string) error {
		report, err := checkPolicy(args)
		if err != nil {
			return err
		}
		if *asJSON {
			err = json.NewEncoder(cmd.OutOrStdout()).Encode(report)
		} else {
			err = showPolicy(cmd.OutOrStdout(), report)
		}
		if failed := slices.DeleteFunc(slices.Clone(report.Cases), func(c gate.CaseResult) bool { return c.Passed }); len(failed) > 0 {
			return fmt.Errorf("%d of %d cases failed", len(failed), len(report.Cases))
		}
		return err
	}
	return group("policy", "Work with the gate's policy", check)
}

func checkPolicy(files []string) (report policyReport, err error) {
	var source []byte
	if len(files) > 0 {
		if source, err = os.ReadFile(files[0]); err != nil {
			return report, err
		}
	}
	policy, err := gate.Parse(source)
	if err != nil {
		return report, fmt.Errorf("the policy is not valid:\n%w", err)
	}
	report.Version, report.Kinds = policy.Version(), policy.Coverage()
	report.Cases, err = policy.RunCases()
	return report, err
}

func showPolicy(out io.Writer, report policyReport) error {
	w := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	for _, kind := range report.Kinds {
		row(w, strings.Join(append([]string{kind.Kind}, kind.Also...), ", "))
		for _, field := range kind.Fields {
			checks := cmp.Or(strings.Join(field.Checks, ", "), "UNCHECKED")
			if field.FreeText {
				checks += " (free text)"
			}
			if field.Optional {
				field.Type += ", optional"
			}
			row(w, "", field.Field, field.Type, checks)
		}
	}
	row(w)
	for _, c := range report.Cases {
		if c.Passed {
			row(w, "ok", c.Name)
			continue
		}
		row(w, "FAIL", fmt.Sprintf("%s: want %s, got %s", c.Name, c.Want, c.Verdict))
		for _, reason := range c.Reasons {
			row(w, "", reason.Code+": "+reason.Message)
		}
	}
	row(w, fmt.Sprintf("Policy %s is valid. Cases run: %d.", report.Version, len(report.Cases)))
	return w.Flush()
}
