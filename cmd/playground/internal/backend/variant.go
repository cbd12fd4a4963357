package backend

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"tggsolve/state"
	"tggsolve/state/graph"
	"tggsolve/state/graphio"
	"tggsolve/state/script"
)

// The values of [Variant.Rules] that select the user's text, and the names of their files.
const (
	scriptRules, scriptFileName = "script", "rules.star"
	tableRules, tableFileName   = "table", "rules.toml"
)

// A Variant is a rule set with a rate law.
type Variant struct {
	Rules   string   `json:"rules"`           // a built-in name, "script", "table", or "" for the graph's default
	Toggled []string `json:"toggled"`         // the names of the grid rules whose switches the user has changed
	Script  string   `json:"script,omitzero"` // in Starlark
	Table   string   `json:"table,omitzero"`  // a TOML rule file
	Rate    string   `json:"rate,omitzero"`   // as for --rate; a script ignores it
}

// A Switch turns all grid rules of one name on or off.
type Switch struct {
	Name       string `json:"name"`
	IsOn       bool   `json:"isOn"`
	Summary    string `json:"summary"`
	Neighbours []int  `json:"neighbours"` // of the first of those rules, as multiples of 60° from east
	Requires   []int  `json:"requires"`
	Forbids    []int  `json:"forbids"`
	Receiver   int    `json:"receiver"`
}

// loadedRules is the rule set of a variant.
type loadedRules struct {
	graph.RuleSet
	baseName     string       // before any switch is changed
	offeredRules []state.Rule // the grid rules that have switches
	file         *Download    // nil if the rule set is built in
}

func (v Variant) validate() error {
	_, isBuiltIn := graphio.FindRules(v.Rules)
	if !isBuiltIn && !slices.Contains([]string{"", scriptRules, tableRules}, v.Rules) {
		return fmt.Errorf("the rule set %.40q does not exist", v.Rules)
	}
	return nil
}

func (v Variant) loadRules(defaultRules graph.RuleSet) (loadedRules, error) {
	switch v.Rules {
	case scriptRules:
		rules, err := script.Parse(scriptFileName, v.Script)
		if err != nil {
			return loadedRules{}, err
		}
		file := &Download{Name: scriptFileName, Content: v.Script}
		return loadedRules{RuleSet: rules, baseName: rules.GetName(), file: file}, nil
	case tableRules:
		rules, err := state.ReadRules(tableFileName, strings.NewReader(v.Table))
		if err != nil {
			return loadedRules{}, err
		}
		return v.applySwitches(rules)
	}
	rules, isNamed := graphio.FindRules(v.Rules)
	if !isNamed {
		rules = defaultRules
	}
	if gridRules, ok := rules.(*state.RuleSet); ok {
		return v.applySwitches(gridRules)
	}
	return loadedRules{RuleSet: rules, baseName: rules.GetName()}, nil
}

func (v Variant) applySwitches(base *state.RuleSet) (loadedRules, error) {
	baseRules := base.Rules()
	loaded := loadedRules{RuleSet: base, baseName: base.GetName(), offeredRules: baseRules}
	if base == state.Printed() { // the three omitted rules start switched off
		loaded.offeredRules = state.Completed().Rules()
	}
	enabledRules := slices.DeleteFunc(slices.Clone(loaded.offeredRules), func(rule state.Rule) bool {
		return slices.Contains(baseRules, rule) == slices.Contains(v.Toggled, rule.Name)
	})
	isEdited := !slices.Equal(enabledRules, baseRules)
	if !isEdited && v.Rules != tableRules {
		return loaded, nil
	}
	name := base.GetName()
	if isEdited {
		name += "-edited"
	}
	rules, err := state.NewRuleSet(name, enabledRules)
	if err != nil {
		return loadedRules{}, err
	}
	var content strings.Builder
	_, err = rules.WriteTo(&content)
	loaded.RuleSet, loaded.file = rules, &Download{Name: tableFileName, Content: content.String()}
	return loaded, err
}

func (l loadedRules) listSwitches() (switches []Switch) {
	gridRules, ok := l.RuleSet.(*state.RuleSet)
	if !ok {
		return nil
	}
	enabledRules := gridRules.Rules()
	listDirections := func(directions state.DirectionSet) []int {
		return mapSlice(slices.Collect(directions.All()), func(d state.Direction) int { return int(d) })
	}
	for _, rule := range l.offeredRules {
		if i := slices.IndexFunc(switches, func(s Switch) bool { return s.Name == rule.Name }); i >= 0 {
			switches[i].Summary += "; or " + summarizeRule(rule)
			continue
		}
		switches = append(switches, Switch{
			Name: rule.Name, IsOn: slices.Contains(enabledRules, rule), Summary: summarizeRule(rule),
			Neighbours: listDirections(rule.Neighbours), Receiver: int(rule.To),
			Requires: listDirections(rule.Requires), Forbids: listDirections(rule.Forbids),
		})
	}
	return switches
}

func summarizeRule(rule state.Rule) string {
	summary := "neighbours " + rule.Neighbours.String()
	if rule.Requires != 0 {
		summary += ", with a cell beyond " + rule.Requires.FormatSides()
	}
	if rule.Forbids != 0 {
		summary += ", without a cell beyond " + rule.Forbids.FormatSides()
	}
	return summary + ", receiver " + rule.To.String()
}

// A rateError rejects [Variant.Rate].
type rateError struct{ error }

func (v Variant) parseRate() (graph.Rate, error) {
	if v.Rules == scriptRules {
		return graph.WeightRate, nil
	}
	rate, err := script.ParseRate(cmp.Or(strings.TrimSpace(v.Rate), graph.WeightRate.String()))
	if err != nil {
		return rate, rateError{fmt.Errorf("the rate is invalid: %w", err)}
	}
	return rate, nil
}

var plainArgumentPattern = regexp.MustCompile(`^[\w./-]+$`)

// formatCommand returns a line for a POSIX shell.
func formatCommand(arguments []string) string {
	return strings.Join(mapSlice(arguments, func(argument string) string {
		if plainArgumentPattern.MatchString(argument) {
			return argument
		}
		return "'" + strings.ReplaceAll(argument, "'", `'\''`) + "'"
	}), " ")
}
