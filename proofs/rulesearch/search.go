package rulesearch

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"tggsolve/ctmc"
	"tggsolve/internal/parallel"
	"tggsolve/state"
	"tggsolve/state/graph"
)

const maxRadius = 2

// Options restrict a search. The zero value searches all tables under the weight rate.
type Options struct {
	Radius  int            // 1 ignores the outer cells; 0 means 2
	Extends *state.RuleSet // if it is not nil, every table must contain its rules
	Rate    graph.Rate
}

// A Result is the outcome of a search.
type Result struct {
	// Survivors holds the tables that the search has not eliminated, which are uniform on all test graphs,
	// grouped by orbit.
	Survivors []UniformTable
	// EliminatingGraphs holds test graphs on one of which every other table is not uniform. Each element
	// lists the distinct orientations of one induced TGG, and the elements are in increasing order of size.
	EliminatingGraphs [][]*state.Graph
	// ExcludedRule is a rule of [Options.Extends] that no table can contain, or nil. Either its
	// neighbours are not one arc of at most five, or it contradicts an earlier rule within the radius.
	ExcludedRule *state.Rule

	EntryCount     int // of a table
	TestGraphCount int
}

// A UniformTable is a table that is uniform on every test graph.
type UniformTable struct {
	Rules *state.RuleSet
	Orbit string // a name shared by the tables that are images of each other
	// IsProved reports that the table is leaf removal by Rules.Lemma(), and that
	// the rate is [graph.WeightRate]. It is then uniform on every TGG.
	IsProved bool
}

// Search finds the uniform tables by backtracking, in exact arithmetic. It solves the test graphs in
// order of size, branches when a run reaches an unassigned entry, and discards a branch on the
// first graph that is not uniform. Of the branches that are images of each other, it continues one.
func Search(ctx context.Context, options Options) (*Result, error) {
	if options.Radius < 0 || options.Radius > maxRadius {
		return nil, fmt.Errorf("radius is %d; expected 1 or 2", options.Radius)
	}
	if !options.Rate.IsBuiltIn() {
		return nil, fmt.Errorf("the rate law is %q; expected weight or constant", options.Rate)
	}
	testGraphs, err := listTestGraphs()
	if err != nil {
		return nil, err
	}
	s := newSearcher(options)
	result := &Result{EntryCount: len(s.domain.entries) - 1, TestGraphCount: len(testGraphs)}
	initialTable := s.domain.newTable()
	if options.Extends != nil {
		if _, err := options.Extends.Compile(testGraphs[0]); err != nil {
			return nil, err
		}
		for _, rule := range options.Extends.Rules() {
			if !s.domain.assignRule(initialTable, rule) {
				result.ExcludedRule = &rule
				return result, nil
			}
		}
	}
	for symmetry := range state.SymmetryCount {
		if slices.Equal(initialTable, s.domain.transformTable(initialTable, symmetry)) {
			s.symmetries = append(s.symmetries, symmetry)
		}
	}
	tables, err := s.findUniformTables(ctx, initialTable, testGraphs)
	if err != nil {
		return nil, err
	}
	result.Survivors, err = s.classifyTables(tables)
	if err != nil {
		return nil, err
	}
	result.EliminatingGraphs, err = groupOrientations(s.eliminatingGraphs)
	if err != nil {
		return nil, err
	}
	return result, nil
}

type searcher struct {
	domain            *domain
	rate              graph.Rate
	symmetries        []state.Symmetry // those that preserve the initial table
	workers           []searchWorker
	eliminatingGraphs []*state.Graph
}

// A searchWorker extends tables on one test graph at a time.
type searchWorker struct {
	rate          graph.Rate
	tester        *uniformityTester
	rule          *tableRule
	hasEliminated bool // an extension on rule.graph
}

func newSearcher(options Options) *searcher {
	s := &searcher{domain: newDomain(cmp.Or(options.Radius, maxRadius)), rate: options.Rate}
	for range parallel.ResolveWorkerCount(0) {
		s.workers = append(s.workers, searchWorker{rate: options.Rate, tester: newUniformityTester()})
	}
	return s
}

// findUniformTables returns the extensions of initialTable that are uniform on
// testGraphs, which must be in order of size and closed under s.symmetries.
func (s *searcher) findUniformTables(
	ctx context.Context, initialTable table, testGraphs []*state.Graph,
) ([]table, error) {
	tables := []table{initialTable}
	for i, g := range testGraphs {
		if i > 0 && g.Len() > testGraphs[i-1].Len() {
			tables = s.removeSymmetricTables(tables)
		}
		var err error
		if tables, err = s.extendTables(ctx, tables, g); err != nil {
			return nil, err
		}
	}
	var images []table
	for _, t := range tables {
		for _, symmetry := range s.symmetries {
			images = append(images, s.domain.transformTable(t, symmetry))
		}
	}
	slices.SortFunc(images, slices.Compare)
	return slices.CompactFunc(images, slices.Equal), nil
}

// extendTables returns the extensions that are uniform on g, in an order that does not depend on the workers.
func (s *searcher) extendTables(ctx context.Context, tables []table, g *state.Graph) ([]table, error) {
	for i := range s.workers {
		s.workers[i].rule = newTableRule(s.domain, g)
		s.workers[i].hasEliminated = false
	}
	extensions := make([][]table, len(tables))
	err := parallel.RunTasks(ctx, len(s.workers), len(tables), func(worker, i int) error {
		w := &s.workers[worker]
		w.rule.table = tables[i]
		return w.visitUniformExtensions(ctx, func() { extensions[i] = append(extensions[i], slices.Clone(tables[i])) })
	})
	if slices.ContainsFunc(s.workers, func(w searchWorker) bool { return w.hasEliminated }) {
		s.eliminatingGraphs = append(s.eliminatingGraphs, g)
	}
	return slices.Concat(extensions...), err
}

// visitUniformExtensions calls visit with rule.table set to each extension that is uniform on rule.graph.
func (w *searchWorker) visitUniformExtensions(ctx context.Context, visit func()) error {
	rule := w.rule
	rule.unassignedIndex = 0
	isUniform, err := w.tester.isUniform(ctx, ctmc.Model{Graph: rule.graph, Rules: rule, Rate: w.rate})
	index := rule.unassignedIndex
	switch {
	case err != nil:
		return err
	case index == 0 && isUniform:
		visit()
	case index == 0:
		w.hasEliminated = true
	default:
		for value := range inactive + 1 {
			if value != inactive && !rule.domain.entries[index].Spokes.Has(state.Direction(value)) {
				continue
			}
			rule.table[index] = value
			if err := w.visitUniformExtensions(ctx, visit); err != nil {
				return err
			}
		}
		rule.table[index] = unassigned
	}
	return nil
}

// removeSymmetricTables keeps the first table of each orbit under s.symmetries.
func (s *searcher) removeSymmetricTables(tables []table) []table {
	isImage := map[string]bool{}
	return slices.DeleteFunc(tables, func(t table) bool {
		if isImage[string(t)] {
			return true
		}
		for _, symmetry := range s.symmetries {
			isImage[string(s.domain.transformTable(t, symmetry))] = true
		}
		return false
	})
}
