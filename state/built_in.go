package state

import (
	_ "embed" // for the built-in rule files
	"strings"
	"sync"
)

var (
	//go:embed rules/completed.toml
	completedSource string
	//go:embed rules/printed.toml
	printedSource string
	//go:embed rules/radius1.toml
	radius1Source string
	//go:embed rules/third.toml
	thirdSource string

	loadCompleted = newBuiltInLoader(completedSource)
	loadPrinted   = newBuiltInLoader(printedSource)
	loadRadius1   = newBuiltInLoader(radius1Source)

	builtInRules = []struct {
		name string
		load func() *RuleSet
	}{
		{name: "completed", load: loadCompleted},
		{name: "printed", load: loadPrinted},
		{name: "radius1", load: loadRadius1},
		{name: "third", load: newBuiltInLoader(thirdSource)},
	}
)

// Completed returns the paper's rules plus the three that its analysis needs. It is the default.
func Completed() *RuleSet { return loadCompleted() }

// Printed returns the rules as the paper prints them. They are not uniform.
func Printed() *RuleSet { return loadPrinted() }

// Radius1 returns a uniform rule set that tests no outer cell. On an induced
// TGG, it reads only the directions of the edges of a vertex.
func Radius1() *RuleSet { return loadRadius1() }

// ListBuiltInRuleNames returns the names of the built-in rule sets for TGGs, starting with the default.
func ListBuiltInRuleNames() []string {
	var names []string
	for _, builtIn := range builtInRules {
		names = append(names, builtIn.name)
	}
	return names
}

// FindBuiltInRules returns the built-in set with that name, in any letter case, or nil.
func FindBuiltInRules(name string) *RuleSet {
	for _, builtIn := range builtInRules {
		if strings.EqualFold(name, builtIn.name) {
			return builtIn.load()
		}
	}
	return nil
}

func newBuiltInLoader(source string) func() *RuleSet {
	return sync.OnceValue(func() *RuleSet {
		rules, _, err := parseRules([]byte(source))
		if err != nil {
			panic(err) // an embedded file is invalid
		}
		return rules
	})
}
