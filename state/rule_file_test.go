package state_test

import (
	"bytes"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "tggsolve/internal/testkit"
	"tggsolve/state"
	"tggsolve/state/graph"
)

const singleRuleFile = `name = "mine"
rules = [
  { name = "A", neighbours = ["SW", "SE"], requires = ["SW-SE"], to = "SE" },
]
`

const arrayOfTablesFile = "[[rules]]\nneighbours = ['SE', 'SW']\nrequires = ['SW-SE']\nto = 'SE'\n"

var equivalentRuleFiles = map[string]string{
	"plain":             singleRuleFile,
	"BOM and CRLF":      "\ufeff" + strings.ReplaceAll(singleRuleFile, "\n", "\r\n"),
	"no-break spaces":   strings.ReplaceAll(singleRuleFile, " ", "\u00a0"),
	"lower case":        strings.ToLower(singleRuleFile),
	"upper case":        strings.ToUpper(singleRuleFile),
	"American spelling": strings.Replace(singleRuleFile, "neighbours", "neighbors", 1),
	"reversed side":     strings.Replace(singleRuleFile, "SW-SE", "SE – SW", 1),
	"array of tables":   arrayOfTablesFile,
	"Markdown fence":    "\n```toml\n" + singleRuleFile + "```\n\n",
	"tilde fence":       "~~~\n" + singleRuleFile + "~~~",
}

func TestReadRulesAcceptsEquivalentFiles(t *testing.T) {
	rule := state.Rule{Neighbours: 1<<state.SW | 1<<state.SE, Requires: 1 << state.SW, To: state.SE}
	expected := Must(state.NewRuleSet("", []state.Rule{rule}))
	assert.False(t, expected.IsEquivalent(state.Printed()))
	for name, file := range equivalentRuleFiles {
		t.Run(name, func(t *testing.T) {
			actual, err := state.ReadRules("mine.toml", strings.NewReader(file))
			require.NoError(t, err)
			assert.True(t, expected.IsEquivalent(actual))
			assert.Equal(t, "mine", strings.ToLower(actual.GetName()))
		})
	}
}

func addRule(fields string) string {
	return strings.Replace(singleRuleFile, "\n]", "\n  { "+fields+" },\n]", 1)
}

func addEastRule(fields string) string { return addRule(`neighbours = ["E"], to = "E", ` + fields) }

// invalidRuleFiles maps the expected message to the file.
var invalidRuleFiles = map[string]string{
	"f.toml: no rules":                                "",
	`line 4: rule "B": it contradicts rule "A"`:       addRule(`name = "B", neighbours = ["SE", "SW"], to = "SW"`),
	`line 4: rule "#2": "N" is not a direction`:       addRule(`neighbours = ["N"], to = "E"`),
	`line 4: rule "#2": its receiver W is not among`:  addRule(`neighbours = ["E"], to = "W"`),
	`line 4: rule "#2": field "to" is missing`:        addRule(`neighbours = ["E"]`),
	`line 4: rule "#2": field "neighbours" is empty`:  addRule(`to = "E"`),
	`line 4: rule "#2": it lists "e" twice`:           addRule(`neighbours = ["E", "e"], to = "E"`),
	`line 4: rule "#2": "E-W" is not a side`:          addEastRule(`forbids = ["E-W"]`),
	`both requires and forbids E-NE`:                  addEastRule(`forbids = ["E-NE"], requires = ["NE-E"]`),
	`line 4: unknown key "require"`:                   addEastRule(`require = ["E-NE"]`),
	`line 4: rule "#2": duplicate key: "to" and "TO"`: addEastRule(`TO = "E"`),
	`duplicate key: "neighbours" and "Neighbors"`:     addEastRule(`Neighbors = ["NE"]`),
	`duplicate key: "name" and "Name"`:                "Name = 'other'\n" + singleRuleFile,
	`duplicate key: "rules" and "RULES"`:              singleRuleFile + strings.ToUpper(arrayOfTablesFile),
	`line 1: rule "#1": duplicate key: "to" and "To"`: arrayOfTablesFile + "To = 'SW'\n",
	`line 4: a value has the wrong type`:              addRule(`neighbours = "E", to = "E"`),
	`straight quotes`:                                 addRule(`neighbours = [“E”], to = "E"`),
	`line 5: rule "#2": field "to" is missing`:        arrayOfTablesFile + "[[rules]]\nneighbours = ['E']",
	`line 5: rule "#2": "N" is not a direction`:       "```\n" + addRule(`neighbours = ["N"], to = "E"`) + "```",
	`line 2: this Markdown code fence`:                "My rules:\n```toml\n" + singleRuleFile + "```\n",
	`line 1: this Markdown code fence`:                "```toml\n" + singleRuleFile,
}

func TestReadRulesRejectsInvalidFiles(t *testing.T) {
	for expected, file := range invalidRuleFiles {
		_, err := state.ReadRules("f.toml", strings.NewReader(file))
		assert.ErrorContains(t, err, expected)
	}
}

func TestReadRulesRenamesModifiedBuiltIn(t *testing.T) {
	modified := strings.Replace(singleRuleFile, "mine", "completed", 1)
	for fileName, expected := range map[string]string{
		"a.toml": "a", "directory/b.TOML": "b", "c.txt": "c.txt", "printed.toml": "printed (edited)",
	} {
		assert.Equal(t, expected, Must(state.ReadRules(fileName, strings.NewReader(modified))).GetName())
	}
}

func TestBuiltInRulesKeepTheirNames(t *testing.T) {
	names := state.ListBuiltInRuleNames()
	assert.Equal(t, []string{"completed", "printed", "radius1", "third"}, names)
	for _, name := range names {
		var file bytes.Buffer
		Must(state.FindBuiltInRules(strings.ToUpper(name)).WriteTo(&file))
		assert.Equal(t, name, Must(state.ReadRules("copy.toml", &file)).GetName())
	}
	assert.Equal(t, 1, state.Radius1().Radius())
}

func TestDecodeRulesPreservesTheName(t *testing.T) {
	for _, name := range []string{"", "radius1", "completed (edited)", " a\u00a0b "} {
		var file strings.Builder
		Must(state.Printed().WithName(name).WriteTo(&file))
		assert.Equal(t, name, Must(state.DecodeRules(file.String())).GetName())
	}
}

func TestRuleSetsRejectInvalidArguments(t *testing.T) {
	_, err := state.ReadRules("rules.toml", nil)
	assert.ErrorContains(t, err, "the reader is nil")
	_, err = state.Completed().WriteTo(nil)
	assert.ErrorContains(t, err, "the writer is nil")
	_, err = new(state.RuleSet).Compile(NewCounterexampleGraph())
	assert.ErrorContains(t, err, "zero value")
	_, err = state.NewRuleSet("", []state.Rule{{Neighbours: 1, To: 9}})
	assert.ErrorContains(t, err, "outside [E, SE]")
}

func FuzzReadRules(f *testing.F) {
	for _, files := range []map[string]string{equivalentRuleFiles, invalidRuleFiles} {
		for _, file := range files {
			f.Add([]byte(file))
		}
	}
	f.Fuzz(func(t *testing.T, file []byte) {
		rules, err := state.ReadRules("f.toml", bytes.NewReader(file))
		if err != nil {
			require.ErrorAs(t, err, new(*graph.SyntaxError))
			return
		}
		var written strings.Builder
		Must(rules.WriteTo(&written))
		decoded, err := state.DecodeRules(written.String())
		require.NoError(t, err)
		require.Equal(t, rules.Rules(), decoded.Rules())
	})
}
