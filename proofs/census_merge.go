package proofs

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"tggsolve/internal/numeral"
	"tggsolve/state"
	"tggsolve/state/graph"
	"tggsolve/state/script"
)

// A MergeError rejects one of the shards that were given to [MergeCensuses].
type MergeError struct {
	Index int // among the arguments
	Err   error
}

func (e *MergeError) Error() string { return e.Err.Error() }
func (e *MergeError) Unwrap() error { return e.Err }

// MergeCensuses joins the shards of one census, in any order. Each must occur exactly once.
func MergeCensuses(shards ...*Census) (*Census, error) {
	if len(shards) == 0 {
		return nil, errors.New("the list of shards is empty")
	}
	shardsByIndex := map[int]*Census{}
	for i, shard := range shards {
		if err := shard.validate(); err != nil {
			return nil, &MergeError{Index: i, Err: err}
		}
		err := cmp.Or(shards[0].checkSameGraphs(shard.CensusPlan), shards[0].checkSameModel(shard.CensusPlan))
		if err != nil {
			err = fmt.Errorf("it belongs to another census than the first shard: %w", err)
			return nil, &MergeError{Index: i, Err: err}
		}
		if shardsByIndex[shard.Shard.Index] != nil {
			return nil, &MergeError{Index: i, Err: fmt.Errorf("shard %v is repeated", shard.Shard)}
		}
		shardsByIndex[shard.Shard.Index] = shard
	}
	if err := checkMissingShards(shardsByIndex, shards[0].Shard.Count); err != nil {
		return nil, err
	}
	// Equivalent rules may have different names, so the order of the arguments must not choose one.
	merged := newCensus(shardsByIndex[1].CensusPlan)
	merged.Shard = Shard{Index: 1, Count: 1}
	for _, shard := range shards {
		merged.addCensus(shard)
	}
	return merged, nil
}

func checkMissingShards(shardsByIndex map[int]*Census, shardCount int) error {
	const maxListedCount = 10
	var missing []string
	for index := 1; index <= shardCount && len(missing) < maxListedCount; index++ {
		if shardsByIndex[index] == nil {
			missing = append(missing, Shard{Index: index, Count: shardCount}.String())
		}
	}
	if len(missing) == 0 {
		return nil
	}
	missingCount := shardCount - len(shardsByIndex)
	if missingCount > maxListedCount {
		missing = append(missing, "...")
	}
	subject := numeral.FormatPlural(missingCount, "shard is", "shards are")
	return fmt.Errorf("%s missing: %s", subject, strings.Join(missing, ", "))
}

// checkSameGraphs says how the graphs of other, or their division into shards, differ from those of p.
func (p CensusPlan) checkSameGraphs(other CensusPlan) error {
	switch {
	case (p.Stream == nil) != (other.Stream == nil):
		return errors.New("only one of them is of a graph stream")
	case p.Stream != nil && p.Stream.SHA256 != other.Stream.SHA256:
		return fmt.Errorf("its graph stream (%s) has different content", other.Stream.Name)
	case p.Lattice != other.Lattice:
		return fmt.Errorf("its lattice is %v, not %v", other.Lattice, p.Lattice)
	case p.Stream == nil && p.MaxSize != other.MaxSize:
		return fmt.Errorf("its largest size is %d, not %d", other.MaxSize, p.MaxSize)
	case p.Shard.Count != other.Shard.Count:
		return fmt.Errorf("it is one of %d shards, not %d", other.Shard.Count, p.Shard.Count)
	case p.Partial != other.Partial:
		return errors.New("only one of them includes non-induced graphs")
	}
	return nil
}

func (p CensusPlan) checkSameModel(other CensusPlan) error {
	switch {
	case p.Rate.String() != other.Rate.String():
		return fmt.Errorf("its rate is %v, not %v", other.Rate, p.Rate)
	case !areEquivalentRules(p.Rules, other.Rules):
		return fmt.Errorf("its rules (%s) differ", other.Rules.GetName())
	case p.formatParameters() != other.formatParameters():
		return fmt.Errorf("its parameters are %s, not %s", other.formatParameters(), p.formatParameters())
	case p.Coords != other.Coords:
		return fmt.Errorf("its script saw %v coordinates, not %v", other.Coords, p.Coords)
	}
	return nil
}

// formatParameters does not depend on the order in which the parameters were given.
func (p CensusPlan) formatParameters() string {
	byName := func(a, b script.Parameter) int { return cmp.Compare(a.Name, b.Name) }
	return fmt.Sprint(slices.SortedFunc(slices.Values(p.Parameters), byName))
}

// areEquivalentRules compares rule sets for the triangular grid by their effect, scripts by their text,
// and others by name.
func areEquivalentRules(a, b graph.RuleSet) bool {
	gridRulesA, isGridA := a.(*state.RuleSet)
	gridRulesB, isGridB := b.(*state.RuleSet)
	if isGridA && isGridB {
		return gridRulesA.IsEquivalent(gridRulesB)
	}
	if findScript(a) != "" || findScript(b) != "" {
		return findScript(a) == findScript(b)
	}
	return isGridA == isGridB && a.GetName() == b.GetName()
}
