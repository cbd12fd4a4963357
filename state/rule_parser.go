package state

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

// parseRules returns, with an error, its line number or 0.
func parseRules(source []byte) (s *RuleSet, line int, err error) {
	s, err = decodeRuleSet(source)
	if err == nil {
		return s, 0, nil
	}
	if ruleErr, ok := errors.AsType[*RuleError](err); ok {
		return nil, findRuleLine(source, ruleErr.Index), err
	}
	line, err = explainDecodeError(err, source)
	return nil, line, err
}

func decodeRuleSet(source []byte) (*RuleSet, error) {
	// Decoding into a struct ignores letter case, so only a map reveals keys that differ in it.
	var document map[string]any
	if err := toml.Unmarshal(source, &document); err != nil {
		return nil, err
	}
	if err := checkDuplicateKeys(document); err != nil {
		return nil, err
	}
	var file ruleFile
	if err := toml.NewDecoder(bytes.NewReader(source)).DisallowUnknownFields().Decode(&file); err != nil {
		return nil, err
	}
	if file.Rules == nil {
		return nil, errors.New(`no rules: expected rules = [ { name = "R1", neighbours = ["E"], to = "E" }, ... ]`)
	}
	tables := findRuleTables(document)
	if len(tables) != len(file.Rules) {
		return nil, errors.New(`key "rules" is one table; expected a list of tables, as in [[rules]]`)
	}
	rules := make([]Rule, len(file.Rules))
	for i, entry := range file.Rules {
		rules[i].Name = cmp.Or(entry.Name, fmt.Sprint("#", i+1))
		table, _ := tables[i].(map[string]any)
		if err := cmp.Or(checkDuplicateKeys(table), entry.parseFields(&rules[i])); err != nil {
			return nil, &RuleError{Index: i, Name: rules[i].Name, Err: err}
		}
	}
	return NewRuleSet(file.Name, rules)
}

func findRuleTables(document map[string]any) []any {
	for key, value := range document {
		if tables, ok := value.([]any); ok && strings.EqualFold(key, "rules") {
			return tables
		}
	}
	return nil
}

func checkDuplicateKeys(table map[string]any) error {
	spellings := map[string]string{}
	for _, key := range slices.Sorted(maps.Keys(table)) {
		normalizedKey := strings.Replace(strings.ToLower(key), "neighbors", "neighbours", 1)
		if spelling, exists := spellings[normalizedKey]; exists {
			return fmt.Errorf("duplicate key: %q and %q name the same field", key, spelling)
		}
		spellings[normalizedKey] = key
	}
	return nil
}

var fenceLinePattern = regexp.MustCompile("(?m)^[ \t]*(```|~~~)")

func explainDecodeError(err error, source []byte) (line int, cause error) {
	if missingErr, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		line, _ = missingErr.Errors[0].Position()
		key := missingErr.Errors[0].Key()
		return line, fmt.Errorf("unknown key %q: a file has name and rules, "+
			"and a rule has name, neighbours, requires, forbids and to", key[len(key)-1])
	}
	if decodeErr, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ = decodeErr.Position()
	}
	message := strings.TrimPrefix(err.Error(), "toml: ")
	switch fence := fenceLinePattern.FindIndex(source); {
	case fence != nil:
		line = 1 + bytes.Count(source[:fence[0]], []byte("\n"))
		message = "this Markdown code fence does not enclose the whole file; " +
			"remove the fences and any text outside them"
	case strings.Contains(message, "cannot decode") || strings.Contains(message, "cannot store"):
		message = `a value has the wrong type: name and to are strings, as in "E", ` +
			`and the others are lists, as in ["E"]`
	case line > 0 && bytes.ContainsAny(source, "“”‘’"):
		message += ` (TOML needs straight quotes, ")`
	}
	return line, errors.New(message)
}

// findRuleLine returns the first line of the rule at index, as an inline table or in an array of tables.
func findRuleLine(source []byte, index int) int {
	var parser unstable.Parser
	parser.Reset(source)
	var ranges []unstable.Range
	for parser.NextExpression() {
		switch expression := parser.Expression(); expression.Kind {
		case unstable.ArrayTable:
			ranges = append(ranges, expression.Child().Raw)
		case unstable.KeyValue:
			for items := expression.Value().Children(); items.Next(); {
				if items.Node().Kind == unstable.InlineTable {
					ranges = append(ranges, items.Node().Raw)
				}
			}
		}
	}
	if index >= len(ranges) {
		return 0
	}
	return parser.Shape(ranges[index]).Start.Line
}

func (e ruleEntry) parseFields(rule *Rule) error {
	if e.To == "" {
		return errors.New(`field "to" is missing; expected a receiver, as in to = "SE"`)
	}
	var errs [4]error
	rule.To, errs[0] = parseDirection(e.To)
	rule.Neighbours, errs[1] = parseDirectionSet(slices.Concat(e.Neighbours, e.Neighbors), parseDirection)
	rule.Requires, errs[2] = parseDirectionSet(e.Requires, parseSide)
	rule.Forbids, errs[3] = parseDirectionSet(e.Forbids, parseSide)
	return cmp.Or(errs[:]...)
}

func parseDirectionSet(names []string, parseName func(string) (Direction, error)) (DirectionSet, error) {
	var set DirectionSet
	for _, name := range names {
		d, err := parseName(name)
		if err != nil {
			return 0, err
		}
		if set.Has(d) {
			return 0, fmt.Errorf("it lists %q twice", name)
		}
		set = set.With(d)
	}
	return set, nil
}

func parseDirection(name string) (Direction, error) {
	for d := range DirectionCount {
		if strings.EqualFold(strings.TrimSpace(name), d.String()) {
			return d, nil
		}
	}
	return 0, fmt.Errorf("%q is not a direction; expected E, NE, NW, W, SW or SE", name)
}

func parseSide(name string) (Direction, error) {
	names := strings.FieldsFunc(name, func(r rune) bool { return !unicode.IsLetter(r) })
	endpoints, err := parseDirectionSet(names, parseDirection)
	if err == nil && endpoints.Len() == 2 {
		for side := range endpoints.Sides().All() {
			return side, nil
		}
	}
	return 0, fmt.Errorf("%q is not a side; expected two consecutive directions, as in SW-SE", name)
}
