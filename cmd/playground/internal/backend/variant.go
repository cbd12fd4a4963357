package backend

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"tggsolve/cmd/internal/job"
	"tggsolve/state"
	"tggsolve/state/graph"
	"tggsolve/state/graphio"
	"tggsolve/state/script"
)

// The values of [Variant.Rules] that select the user's text, and the default names of their files.
const (
	scriptRules, scriptFileName = "script", "rules.star"
	tableRules, tableFileName   = "table", "rules.toml"
)

// scriptNamePattern accepts only names that a browser saves unchanged, and that --rules reads as one file.
var scriptNamePattern = regexp.MustCompile(`^[\pL\pN_][\pL\pN_ .-]{0,60}\.star$`)

// A Variant is a rule set with a rate law.
type Variant struct {
	Rules      string            `json:"rules"`               // a built-in name, "script", "table", or "" (default)
	Toggled    []string          `json:"toggled"`             // the grid rules whose switches the user has changed
	Script     string            `json:"script,omitzero"`     // in Starlark
	ScriptName string            `json:"scriptName,omitzero"` // of its file
	Parameters map[string]string `json:"parameters,omitzero"` // as typed; an empty value means the script's default
	Table      string            `json:"table,omitzero"`      // a TOML rule file
	Rate       string            `json:"rate,omitzero"`       // as for --rate; a script ignores it
}

// A Parameter is one that a script declares.
type Parameter struct {
	Name         string `json:"name"`
	DefaultValue string `json:"defaultValue"`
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

	declaredParameters []Parameter
	givenParameters    []script.Parameter
}

func (v Variant) validate() error {
	_, isBuiltIn := graphio.FindRules(v.Rules)
	if !isBuiltIn && !slices.Contains([]string{"", scriptRules, tableRules}, v.Rules) {
		return fmt.Errorf("the rule set %.40q does not exist", v.Rules)
	}
	if v.ScriptName != "" && !scriptNamePattern.MatchString(v.ScriptName) {
		return fmt.Errorf("the script's file name %.80q is invalid", v.ScriptName)
	}
	return nil
}

// nameRulesFile returns the name under which the rules of a variant are downloaded. The two variants' names differ.
func (d Document) nameRulesFile(variantIndex int) string {
	name := tableFileName
	if variant := d.Variants[variantIndex]; variant.Rules == scriptRules {
		name = cmp.Or(variant.ScriptName, scriptFileName)
	}
	if variantIndex > 0 && strings.EqualFold(name, d.nameRulesFile(0)) {
		return "other-" + name
	}
	return name
}

// loadRules returns a script's declaredParameters even with an error in one of their values.
func (v Variant) loadRules(fileName string, defaultRules graph.RuleSet, output *outputBuffer) (loadedRules, error) {
	switch v.Rules {
	case scriptRules:
		return v.loadScript(fileName, output)
	case tableRules:
		rules, err := state.ReadRules(fileName, strings.NewReader(v.Table))
		if err != nil {
			return loadedRules{}, err
		}
		return v.applySwitches(fileName, rules)
	}
	rules, isNamed := graphio.FindRules(v.Rules)
	if !isNamed {
		rules = defaultRules
	}
	if gridRules, ok := rules.(*state.RuleSet); ok {
		return v.applySwitches(fileName, gridRules)
	}
	return loadedRules{RuleSet: rules, baseName: rules.GetName()}, nil
}

// loadScript ignores the value of a parameter that the script no longer declares.
func (v Variant) loadScript(fileName string, output *outputBuffer) (loadedRules, error) {
	rules, err := script.Read(fileName, strings.NewReader(v.Script), output.addLine)
	if err != nil {
		return loadedRules{}, err
	}
	loaded := loadedRules{file: &Download{Name: fileName, Content: v.Script}}
	loaded.declaredParameters = mapSlice(rules.Parameters(), func(p script.Parameter) Parameter {
		return Parameter{Name: p.Name, DefaultValue: p.Value.String()}
	})
	for _, declared := range loaded.declaredParameters {
		if typed := strings.TrimSpace(v.Parameters[declared.Name]); typed != "" {
			value, err := script.ParseNumber(typed)
			if err != nil {
				return loaded, fieldError{"parameter", fmt.Errorf("%s: %w", declared.Name, err)}
			}
			loaded.givenParameters = append(loaded.givenParameters, script.Parameter{Name: declared.Name, Value: value})
		}
	}
	if len(loaded.givenParameters) > 0 {
		output.reset() // the top level runs again
		if rules, err = rules.WithParameters(loaded.givenParameters...); err != nil {
			return loaded, err
		}
	}
	loaded.RuleSet, loaded.baseName = rules, rules.GetName()
	return loaded, nil
}

func (v Variant) applySwitches(fileName string, base *state.RuleSet) (loadedRules, error) {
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
	loaded.RuleSet, loaded.file = rules, &Download{Name: fileName, Content: content.String()}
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

// addRateLaw pairs the rules of v with its rate law.
func (v Variant) addRateLaw(rules loadedRules) (job.Variant, error) {
	variant, err := job.NewVariant(rules.RuleSet, cmp.Or(strings.TrimSpace(v.Rate), graph.WeightRate.String()))
	if err != nil {
		return variant, fieldError{"rate", fmt.Errorf("the rate is invalid: %w", err)}
	}
	return variant, nil
}

// An outputBuffer keeps the first lines that a script prints. It is safe for concurrent use.
type outputBuffer struct {
	mutex sync.Mutex
	lines []string
}

func (b *outputBuffer) addLine(line string) {
	const maxLines = 200
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if len(b.lines) < maxLines {
		b.lines = append(b.lines, fmt.Sprintf("%.500s", line))
	} else if len(b.lines) == maxLines {
		b.lines = append(b.lines, fmt.Sprintf("(Only the first %d lines are shown.)", maxLines))
	}
}

func (b *outputBuffer) reset() {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	b.lines = nil
}

func (b *outputBuffer) String() string {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	return strings.Join(b.lines, "\n")
}
