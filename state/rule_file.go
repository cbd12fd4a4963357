package state

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"tggsolve/internal/text"
	"tggsolve/state/graph"
)

// MaxRuleFileBytes is the limit on the size of a rule file.
const MaxRuleFileBytes = 1 << 20

type ruleFile struct {
	Name  string      `toml:"name"`
	Rules []ruleEntry `toml:"rules,inline,multiline"`
}

type ruleEntry struct {
	Name       string   `toml:"name"`
	Neighbours []string `toml:"neighbours"`
	Neighbors  []string `toml:"neighbors,omitempty"`
	Requires   []string `toml:"requires,omitempty"`
	Forbids    []string `toml:"forbids,omitempty"`
	To         string   `toml:"to"`
}

// ReadRules reads a TOML rule file, with or without a Markdown fence around it. An error is a
// [*graph.SyntaxError] in fileName. The set is named after the file if it has no name, or if
// it has the name of a built-in set to which it is not equivalent.
func ReadRules(fileName string, r io.Reader) (*RuleSet, error) {
	if r == nil {
		return nil, fmt.Errorf("%s: the reader is nil", fileName)
	}
	source, err := text.ReadAll(r, MaxRuleFileBytes)
	if err != nil {
		return nil, &graph.SyntaxError{File: fileName, Err: err}
	}
	s, line, err := parseRules([]byte(text.RemoveCopyArtifacts(source)))
	if err != nil {
		return nil, &graph.SyntaxError{File: fileName, Line: line, Err: err}
	}
	s.name = strings.TrimSpace(s.name)
	if s.name == "" || s.hasMisleadingName() {
		baseName := filepath.Base(fileName)
		s.name = baseName
		if extension := filepath.Ext(baseName); strings.EqualFold(extension, ".toml") {
			s.name = cmp.Or(strings.TrimSuffix(baseName, extension), baseName)
		}
	}
	if s.hasMisleadingName() {
		s.name += " (edited)"
	}
	return s, nil
}

func (s *RuleSet) hasMisleadingName() bool {
	builtIn := FindBuiltInRules(s.name)
	return builtIn != nil && !builtIn.IsEquivalent(s)
}

// DecodeRules is the inverse of [RuleSet.WriteTo]. Unlike [ReadRules], it never changes the name.
func DecodeRules(source string) (*RuleSet, error) {
	s, line, err := parseRules([]byte(source))
	if err != nil {
		return nil, &graph.SyntaxError{File: "the stored rule set", Line: line, Err: err}
	}
	return s, nil
}

// WriteTo writes the set as a rule file.
func (s *RuleSet) WriteTo(w io.Writer) (int64, error) {
	if w == nil {
		return 0, errors.New("the writer is nil")
	}
	file := ruleFile{Name: s.GetName(), Rules: []ruleEntry{}}
	for _, rule := range s.Rules() {
		file.Rules = append(file.Rules, ruleEntry{
			Name:       rule.Name,
			Neighbours: strings.Fields(rule.Neighbours.String()),
			Requires:   strings.Fields(rule.Requires.FormatSides()),
			Forbids:    strings.Fields(rule.Forbids.FormatSides()),
			To:         rule.To.String(),
		})
	}
	var buffer bytes.Buffer
	if err := toml.NewEncoder(&buffer).Encode(file); err != nil {
		return 0, err
	}
	return buffer.WriteTo(w)
}
