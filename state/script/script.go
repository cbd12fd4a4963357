// Package script runs elections that users write in Starlark, on any connected graph, and rate
// expressions. docs/scripts.md defines the language.
//
// A script declares nothing about what it reads. Each call records its queries of the graph, and its
// moves are reused wherever the same answers recur. Results do not depend on that cache.
package script

import (
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"unicode"
	"unicode/utf8"

	"go.starlark.net/starlark"
	"go.starlark.net/syntax"

	"tggsolve/internal/scripting"
	"tggsolve/internal/text"
	"tggsolve/internal/traversal"
	"tggsolve/state"
	"tggsolve/state/graph"
)

// MaxFileBytes is the limit on the size of a script.
const MaxFileBytes = 1 << 20

// The globals of a script that have a meaning.
const (
	listMovesName    = "list_moves"
	initialLabelName = "get_initial_label"
	nameVariable     = "name"
)

var errZeroRuleSet = errors.New("the RuleSet is a zero value; create it with Parse")

// minVerticesForReaders is the vertex count below which evaluating every survivor is cheaper than tracking readers.
const minVerticesForReaders = 13

// A RuleSet is a script, ready to be compiled for graphs. It is safe for concurrent use.
type RuleSet struct {
	fileName, source           string
	listMoves, getInitialLabel *starlark.Function
	printLine                  func(line string)
	name                       string // the value of the script's top-level name, or empty
	parameters                 parameterTable
	hashLog                    *hashLog // of the top level

	order         []int                   // by the script's index of a vertex: the graph's index; nil if they are equal
	scriptIndexes []int32                 // the inverse of order
	findPoint     func(v int) state.Point // replaces the graph's own points, if it is set
	readLog       *scripting.ReadLog      // nil unless reads are tracked

	currentSession *atomic.Pointer[session]
}

// Read is [Parse] for a file. Each line that the script prints goes to printLine, which
// must be safe for concurrent use. If it is nil, the lines are discarded.
func Read(fileName string, r io.Reader, printLine func(line string)) (*RuleSet, error) {
	if r == nil {
		return nil, fmt.Errorf("%s: the reader is nil", fileName)
	}
	source, err := text.ReadAll(r, MaxFileBytes)
	if err != nil {
		return nil, &graph.SyntaxError{File: fileName, Err: err}
	}
	s := &RuleSet{fileName: fileName, source: text.RemoveCopyArtifacts(source), printLine: printLine}
	if err := s.load(nil); err != nil {
		return nil, err
	}
	return s, nil
}

// load runs the top level of the script with the given values of parameters, and keeps what it defines.
func (s *RuleSet) load(given []Parameter) error {
	file, err := parseFile(s.fileName, s.source)
	if err != nil {
		return err
	}
	spellingErr := checkInitialLabelSpelling(file) // before executeFile rewrites the syntax tree
	if containsSymbolic(given) {
		locateConditions(file)
	}
	s.parameters = parameterTable{given: given}
	s.currentSession = new(atomic.Pointer[session])
	thread := newThread(s.printLine, nil)
	s.hashLog = getHashLog(thread)
	thread.SetLocal(parametersKey, &s.parameters)
	globals, err := executeFile(thread, file, loadPredeclared())
	if err != nil {
		return err
	}
	s.name = ""
	if name, isString := globals[nameVariable].(starlark.String); isString && assignsName(file) {
		s.name = string(name)
	}
	s.listMoves, _ = globals[listMovesName].(*starlark.Function)
	s.getInitialLabel, _ = globals[initialLabelName].(*starlark.Function)
	if s.listMoves == nil {
		return newMissingFunctionError(s.fileName, listMovesName)
	}
	switch {
	case s.getInitialLabel != nil:
		return nil
	case globals.Has(initialLabelName):
		return newMissingFunctionError(s.fileName, initialLabelName)
	}
	return spellingErr
}

// assignsName reports whether an unindented statement assigns to name. A loop variable does not name a script.
func assignsName(file *syntax.File) bool {
	return slices.ContainsFunc(file.Stmts, func(statement syntax.Stmt) bool {
		assignment, isAssignment := statement.(*syntax.AssignStmt)
		return isAssignment && getIdentifier(assignment.LHS) == nameVariable
	})
}

func newMissingFunctionError(fileName, name string) error {
	return &graph.SyntaxError{File: fileName, Err: fmt.Errorf("the script defines no function %s(g, v)", name)}
}

// Parse runs the top level of a script. An error is a [*graph.SyntaxError] in fileName.
func Parse(fileName, source string) (*RuleSet, error) {
	return Read(fileName, strings.NewReader(source), nil)
}

// GetName returns the script's top-level name, if that is one line of printable text. Otherwise
// it returns the file name without its directory.
func (s *RuleSet) GetName() string {
	isPrintable := utf8.ValidString(s.name) && !strings.ContainsFunc(s.name, func(r rune) bool {
		return !unicode.IsGraphic(r)
	})
	if name := strings.TrimSpace(s.name); name != "" && len(name) <= maxNameBytes && isPrintable {
		return name
	}
	return filepath.Base(s.fileName)
}

// Source returns the text of the script.
func (s *RuleSet) Source() string { return s.source }

// Compile accepts any connected graph, and rejects another with a [*graph.ClassError].
func (s *RuleSet) Compile(g graph.Graph) (graph.Program, error) {
	adjacency, err := graph.ConvertToAdjacency(g)
	switch {
	case s == nil || s.listMoves == nil:
		return graph.Program{}, errZeroRuleSet
	case err != nil:
		return graph.Program{}, err
	case s.order != nil && (len(s.order) != g.Len() || slices.Contains(s.scriptIndexes, graph.None)):
		return graph.Program{}, fmt.Errorf("the order of the vertices is not a permutation of 0 to %d", g.Len()-1)
	}
	search := traversal.Search{Graph: adjacency}
	if err := search.CheckConnected(func(int) bool { return true }); err != nil {
		return graph.Program{}, err
	}
	p := &program{RuleSet: s, session: s.findSession(), graph: adjacency, findPoint: s.findPoint}
	p.calls = &p.session.calls
	if lattice, ok := g.(interface{ Point(v int) state.Point }); ok && p.findPoint == nil {
		p.findPoint = lattice.Point
	}
	compiled := graph.Program{
		NewRule:        func() graph.Rule { return &rule{program: p} },
		AcceptsWeights: true, DefinesRates: true, FormatLabel: p.session.formatCode, NameMove: p.nameMove,
	}
	if g.Len() >= minVerticesForReaders {
		p.readers = newReaderIndex(g.Len())
		p.calls = new(callCache)
		for v := 0; v < g.Len() && p.deferral == nil; v++ {
			if len(adjacency.Neighbors(v)) >= minDeferredDegree {
				p.deferral = new(deferralScore)
			}
		}
		compiled.AppendAffected = func(dst []int32, view *graph.View, v int) []int32 {
			return p.readers.appendAffected(dst, view, adjacency, v)
		}
	}
	return compiled, nil
}

func (s *RuleSet) findSession() *session {
	if current := s.currentSession.Load(); current == nil || current.isFull() {
		s.currentSession.CompareAndSwap(current, new(session))
	}
	return s.currentSession.Load()
}
